package tools_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const rawBytes = "\x89\x00\xff\r\n\\n"

// fromInbox allows imports of up to 100 bytes from a folder beside the vault.
func fromInbox(c *server.Config) {
	c.Imports.AllowedRoots, c.Imports.MaxBytes = []string{filepath.Join(filepath.Dir(c.Vault), "inbox")}, 100
}

// beside saves a file next to the vault, and returns its absolute path.
func beside(v *vaulttest.Vault, path, content string) string {
	v.Write("../"+path, content)
	return filepath.Join(filepath.Dir(v.Dir), path)
}

func TestImportsStayWithinTheirRoots(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, nil, func(t *testing.T, v *vaulttest.Vault) {
		inbox, secret := beside(v, "real/", ""), beside(v, "inbox2/secret.png", "zebra")
		scratch := filepath.Dir(inbox)
		beside(v, "real/a.png", rawBytes)
		beside(v, "real/.ssh/key.png", "zebra")
		beside(v, "real/folder/", "")
		beside(v, "real/full.png", strings.Repeat("x", 100))
		beside(v, "real/big.png", strings.Repeat("x", 101))
		for link, target := range map[string]string{
			"inbox": "real", "real/same.png": "a.png", "real/out.png": secret, "real/door": "../inbox2",
			"real/key.png": ".ssh/key.png", "real/gone.png": "../inbox2/gone.png", "real/nowhere": "../absent",
		} {
			storetest.Symlink(t, target, filepath.Join(scratch, link))
		}
		from := func(path string) vaulttest.Args {
			return vaulttest.Args{"sourcePath": scratch + "/" + path, "path": "In/"}
		}
		for path, code := range map[string]string{
			"inbox2/secret.png": "denied", "inbox2/absent.png": "denied", "inbox/../inbox2/secret.png": "denied", "inbox/out.png": "denied",
			"inbox/door/secret.png": "denied", "inbox/door/absent.png": "denied", "inbox/gone.png": "denied", "inbox/nowhere/a.png": "denied",
			"inbox/.ssh/key.png": "denied", "inbox/key.png": "denied",
			"inbox/absent.png": "not_found", "inbox/folder": "invalid_argument", "inbox/big.png": "too_large",
		} {
			v.Fail("file_import", from(path), code)
		}
		v.Fail("file_import", `{"sourcePath":"a.png","path":"a.png"}`, "invalid_argument", "absolute")
		v.Fail("file_import", `{"sourcePath":"https://example.com/a.png","path":"a.png"}`, "invalid_argument", "URL")
		v.Fail("file_import", vaulttest.Args{"sourcePath": inbox + "/a.png", "path": ".obsidian/main.js"}, "denied")
		for _, path := range []string{"inbox/a.png", "real/same.png", "inbox/full.png"} {
			v.Call("file_import", from(path))
		}
		v.WantFiles(vaulttest.Files{"In/a.png": rawBytes, "In/same.png": rawBytes, "In/full.png": strings.Repeat("x", 100)})
	}, fromInbox)
}

func TestWhoMayImportBySourcePath(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", nil, fromInbox, func(c *server.Config) {
		c.Profiles = map[string]server.Profile{"wide": {Preset: "extended"}, "named": {Tools: policy.Tools{Enable: []string{"file_import"}}}}
	})
	source := beside(v, "inbox/a.png", rawBytes)
	args := vaulttest.Args{"sourcePath": source, "path": "a.png"}
	for _, profile := range []string{"", "wide"} {
		v.As("ann", profile).Fail("file_import", args, "denied", "profile")
		v.As("ann", profile).Fail("batch_apply", vaulttest.Args{"operations": []vaulttest.Args{{"tool": "file_import", "arguments": args}}}, "denied", "profile")
	}
	v.As("ann", "named").Fail("attachment_import", vaulttest.Args{"sourcePath": source}, "denied", "profile")
	v.As("ann", "named").Call("file_import", args)

	v.Config.Imports.AllowedRoots, v.Config.Audit.Path = []string{filepath.Dir(v.Dir)}, beside(v, "inbox/log", "")
	v.Config.HTTP.Tokens = []server.TokenConfig{{Name: "phone", File: beside(v, "inbox/token", "zebra")}}
	v.Restart()
	if err := os.Link(v.Config.HTTP.Tokens[0].File, filepath.Join(filepath.Dir(source), "twin")); err != nil {
		t.Fatal(err)
	}
	beside(v, "inbox/log.1", "old")
	for _, own := range []string{"inbox/token", "inbox/twin", "inbox/log", "inbox/log.1", "state/journal/any"} {
		v.Fail("file_import", vaulttest.Args{"sourcePath": filepath.Join(filepath.Dir(v.Dir), own), "path": "copy"}, "denied")
	}
	v.Config.Imports.AllowedRoots = nil
	v.Restart()
	v.Fail("file_import", args, "denied", "imports.allowedRoots")
}

func TestImportCollisions(t *testing.T) {
	t.Parallel()
	before := vaulttest.Files{"A.png": "old", "a 1.png": "older"}
	vaulttest.Each(t, before, func(_ *testing.T, v *vaulttest.Vault) {
		source := beside(v, "inbox/a.png", rawBytes)
		with := func(collision string) vaulttest.Args {
			return vaulttest.Args{"sourcePath": source, "path": "a.png", "collision": collision}
		}
		v.Fail("file_import", with("error"), "exists")
		numbered := v.Call("file_import", with("")).Want("path", "a 2.png")
		replaced := v.Call("file_import", with("overwrite")).Want("path", "A.png")
		v.WantFiles(vaulttest.Files{"A.png": rawBytes, "a 1.png": "older", "a 2.png": rawBytes})
		v.Call("change_undo", vaulttest.Args{"changeId": numbered.Get("changeId")})
		v.Call("change_undo", vaulttest.Args{"changeId": replaced.Get("changeId")})
		v.WantFiles(before)
	}, fromInbox)
}

func TestAttachmentsSentAsData(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"N.md": "n"}, func(_ *testing.T, v *vaulttest.Vault) {
		ann, plain := v.As("ann", ""), base64.StdEncoding.EncodeToString([]byte(rawBytes))
		for _, data := range []string{plain, base64.RawURLEncoding.EncodeToString([]byte(rawBytes)), "data:image/png;base64," + plain, plain[:4] + "\r\n" + plain[4:] + "\n"} {
			v.Want(ann.Call("attachment_import", vaulttest.Args{"data": data, "name": "a.PNG"}).Get("attachmentPath"), rawBytes)
		}
		for _, name := range []string{"", "a", "a.md", "a.png.sh", "x/a.png", "../a.png", "a:b.png"} {
			ann.Fail("attachment_import", vaulttest.Args{"data": plain, "name": name}, "invalid_argument")
		}
		for data, code := range map[string]string{"": "invalid_argument", "==": "invalid_argument", "no*base64": "invalid_argument", strings.Repeat("eHh4", 34): "too_large"} {
			ann.Fail("attachment_import", vaulttest.Args{"data": data, "name": "a.png"}, code)
		}
		ann.Fail("attachment_import", vaulttest.Args{"data": plain, "name": ".a.png"}, "denied")
		ann.Fail("attachment_import", vaulttest.Args{"data": plain, "name": "a.png", "sourcePath": "/a.png"}, "invalid_argument", "either")
		ann.Fail("note_attach", vaulttest.Args{"path": "N", "data": plain, "name": "b.png", "heading": "Absent"}, "not_found")
	}, func(c *server.Config) { c.Imports.MaxBytes = 100 })
}

func TestAttachmentsFollowTheVaultsSettings(t *testing.T) {
	t.Parallel()
	const note = "# A\r\na\r\n# B\r\n"
	vaulttest.Each(t, vaulttest.Files{"Notes/N.md": note}, func(_ *testing.T, v *vaulttest.Vault) {
		source := beside(v, "inbox/scan.png", rawBytes)
		for _, c := range []struct{ settings, path, embed, sized string }{
			{`{}`, "My pic.png", "![[My pic.png]]", "![[My pic.png|50]]"},
			{`{"attachmentFolderPath":"/"}`, "My pic.png", "![[My pic.png]]", "![[My pic.png|50]]"},
			{`{"attachmentFolderPath":"./","newLinkFormat":"absolute"}`, "Notes/My pic.png", "![[Notes/My pic.png]]", "![[Notes/My pic.png|50]]"},
			{`{"attachmentFolderPath":"./img","newLinkFormat":"relative"}`, "Notes/img/My pic.png", "![[img/My pic.png]]", "![[img/My pic.png|50]]"},
			{`{"attachmentFolderPath":"Files","useMarkdownLinks":true}`, "Files/My pic.png", "![](My%20pic.png)", "![50](My%20pic.png)"},
			{`{"attachmentFolderPath":"Files/","useMarkdownLinks":true,"newLinkFormat":"relative"}`, "Files/My pic.png", "![](../Files/My%20pic.png)", "![50](../Files/My%20pic.png)"},
		} {
			v.Write(".obsidian/app.json", c.settings)
			before := v.Snapshot()
			v.Call("attachment_import", vaulttest.Args{"sourcePath": source, "name": "My pic", "notePath": "N", "dryRun": true}).Want("path", c.path).Want("embed", c.embed)
			attached := v.Call("note_attach", vaulttest.Args{"path": "Notes/N", "sourcePath": source, "name": "My pic", "heading": "A"})
			v.Want(c.path, rawBytes)
			v.Want("Notes/N.md", "# A\r\na\r\n"+c.embed+"\r\n# B\r\n")
			v.Call("outlinks_get", `{"path":"N"}`).Want("links.*.path", c.path)
			v.Call("attachment_embed", `{"path":"Notes/N","attachmentPath":"my pic.png","width":50,"dryRun":true}`).Want("embed", c.sized)
			v.Call("change_undo", vaulttest.Args{"changeId": attached.Get("changeId")})
			v.WantFiles(before)
		}
		for setting, code := range map[string]string{".obsidian/plugins": "denied", "../out": "invalid_argument"} {
			v.Write(".obsidian/app.json", fmt.Sprintf(`{"attachmentFolderPath":%q}`, setting))
			v.Fail("attachment_import", vaulttest.Args{"sourcePath": source}, code)
		}
	}, fromInbox)
}

func TestImagesAreDescribedAndShownWithinTheSizeLimit(t *testing.T) {
	t.Parallel()
	picture := image.NewGray(image.Rect(0, 0, 400, 200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var photo bytes.Buffer
	if err := png.Encode(&photo, picture); err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("x", 1<<20+1)
	vaulttest.Each(t, vaulttest.Files{"Files/photo.jpg": photo.String(), "long.pdf": long, "empty.bin": ""}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("file_read_binary_metadata", `{"path":"![[photo.jpg]]"}`).Want("path", "Files/photo.jpg").
			Want("mimeType", "image/png").Want("size", fmt.Sprint(photo.Len())).Want("width", "400").Want("height", "200")
		v.Call("file_read_binary_metadata", `{"path":"long.pdf"}`).Want("mimeType", "application/pdf").Want("width").
			Want("size", fmt.Sprint(len(long))).Want("sha256", fmt.Sprintf("%x", sha256.Sum256([]byte(long))))
		v.Call("file_read_binary_metadata", `{"path":"empty.bin"}`).Want("size", "0").Want("sha256", fmt.Sprintf("%x", sha256.Sum256(nil)))
		v.Fail("file_read_binary_metadata", `{"path":"Files"}`, "invalid_argument", "folder")
		v.Fail("attachment_read", `{"path":"empty.bin"}`, "invalid_argument", "file_read_binary_metadata")
		v.Fail("attachment_read", `{"path":"long.pdf"}`, "invalid_argument", "pdf.enabled", "file_read_binary_metadata")

		raw, _ := v.Request("tools/call", vaulttest.Args{"name": "attachment_read", "arguments": vaulttest.Args{"path": "photo.jpg"}})
		var reply struct {
			Content []struct {
				MIMEType string
				Data     []byte
			}
		}
		if err := json.Unmarshal(raw, &reply); err != nil || len(reply.Content) != 2 || len(raw) > v.Config.Limits.ResultBytes+300 {
			t.Fatalf("%d bytes: %.300s, %v", len(raw), raw, err)
		}
		shown, format, err := image.Decode(bytes.NewReader(reply.Content[1].Data))
		if err != nil || reply.Content[1].MIMEType != "image/"+format || shown.Bounds().Dx() < 200 {
			t.Errorf("a %s sent as %s: %v", format, reply.Content[1].MIMEType, err)
		}
	})
}

func TestAHiddenNoteCannotBeImportedByAnotherNameForTheVault(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"Private/n.md": "zebra", "Open.md": "open"}, func(c *server.Config) {
		c.Imports.AllowedRoots, c.Paths.Deny = []string{filepath.Dir(c.Vault)}, []string{"Private"}
	})
	alias := filepath.Join(filepath.Dir(v.Dir), "alias")
	storetest.Symlink(t, v.Dir, alias)
	storetest.Symlink(t, "../Open.md", filepath.Join(v.Dir, "Private", "link.md"))
	for _, path := range []string{"Private/n.md", "Private/absent.md", "Private/link.md"} {
		v.Fail("file_import", vaulttest.Args{"sourcePath": filepath.Join(alias, path), "path": "Copy.md"}, "denied")
	}
	v.Call("file_import", vaulttest.Args{"sourcePath": filepath.Join(alias, "Open.md"), "path": "Copy.md"})
	v.Want("Copy.md", "open")
}
