# yaml-language-server: $schema=../settings.schema.json
# PARA: Projects, Areas, Resources and Archive, fed from an inbox.
# note_transition sets a note's status and moves it to that state's folder,
# with its links, as one change:
#
#   obsidian-cli-mcp call note_transition path=Inbox/Garden to=project
tools:
  enable: [batch_apply, change_list, change_undo]
  # Nothing is thrown away; it is archived.
  deny: [note_delete, file_delete]
workflow:
  property: status
  states:
    inbox: {folder: Inbox, next: [project, area, resource, archived]}
    project: {folder: Projects, next: [area, resource, archived]}
    area: {folder: Areas, next: [project, archived]}
    resource: {folder: Resources, next: [project, area, archived]}
    archived: {folder: Archive, next: [project, area, resource]}
