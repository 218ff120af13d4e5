# yaml-language-server: $schema=../settings.schema.json
# The agent can search and read, and change nothing. It cannot tell that
# Private and Journal exist.
preset: read-only
paths:
  deny: [Private, Journal]
