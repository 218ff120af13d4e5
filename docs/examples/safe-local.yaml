# yaml-language-server: $schema=../settings.schema.json
# The agent can write notes, tasks and canvases. It has no tool that deletes,
# moves or imports a file, and it can read the templates but not change them.
preset: safe-local
paths:
  deny: [Private]
  readOnly: [Templates]
