package naming

import "testing"

func TestNamesThatOnlyWindowsRefuses(t *testing.T) {
	for name, refused := range map[string]bool{
		"CON": true, "con.md": true, "Nul.tar.gz": true, "aux .md": true, "COM1.md": true, "lpt9": true, "COM¹.md": true, "prn": true,
		"Why?.md": true, "end.": true, "end ": true,
		"Console.md": false, "COM0.md": false, "COM10.md": false, "My con.md": false, "a.con": false,
	} {
		if err := CheckNew(name, "windows"); (err != nil) != refused || CheckNew(name, "darwin") != nil {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
