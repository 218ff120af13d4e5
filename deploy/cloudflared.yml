# An example ~/.cloudflared/config.yml; see docs/remote-cloudflare.md.
# `cloudflared tunnel create` prints the id and the path of the credentials.
tunnel: 00000000-0000-0000-0000-000000000000
credentials-file: /Users/you/.cloudflared/00000000-0000-0000-0000-000000000000.json

# Never debug: at that level cloudflared logs URLs and headers, tokens included.
# At any level a failed request can be logged with its URL, so keep the log private.
loglevel: info

ingress:
  # List this name in http.allowedHosts, since it arrives as the Host header.
  - hostname: mcp.example.com
    service: http://127.0.0.1:8787
    # With Cloudflare Access, have cloudflared check the assertion as well:
    # originRequest:
    #   access:
    #     required: true
    #     teamName: example
    #     audTag: [YOUR_AUD_TAG]
  - service: http_status:404
