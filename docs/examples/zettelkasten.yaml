# yaml-language-server: $schema=../settings.schema.json
# Zettelkasten: a fleeting note becomes a literature note or a permanent one,
# and a permanent note stays permanent. The graph tools help the agent to find
# what a new note should link to, and which notes have no links yet.
#
#   obsidian-cli-mcp call note_transition path=Fleeting/Spacing to=permanent
tools:
  enable: [graph_query, vault_context]
paths:
  readOnly: [Sources]
workflow:
  property: type
  states:
    fleeting: {folder: Fleeting, next: [literature, permanent]}
    literature: {folder: Literature, next: [permanent]}
    permanent: {folder: Zettel, next: []}
