# yaml-language-server: $schema=../settings.schema.json
# A phone that may read two folders and propose changes to them. Nothing is
# written until you approve it with `obsidian-cli-mcp review`. Beside this file:
#   obsidian-cli-mcp token --out phone.token
#   obsidian-cli-mcp http --config phone.yaml
vault: ~/Notes
tools:
  enable: [review_list]
http:
  allowedHosts: [mcp.example.com]
  tokens:
    - {name: phone, file: phone.token, profile: phone}
profiles:
  phone:
    preset: safe-local
    tools:
      enable: [review_list]
      deny: [canvas_open]
    paths:
      allow: [Inbox, Projects]
    review: true
    scripts: refuse
    rateLimit: {perMinute: 60, burst: 20}
