package main

import (
	"strings"
	"testing"
)

const smallPDF = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 36>>stream
BT /F 11 Tf 50 700 Td (Mildew) Tj ET
endstream endobj
trailer<</Root 1 0 R>>`

func TestSmokePDF(t *testing.T) {
	if *builtProgram == "" {
		t.Skip("task smoke:stdio runs this: under the race detector, compiling the engine takes minutes")
	}
	cmd := program(t, "--vault", folderWith(t, map[string]string{"Roses.pdf": smallPDF}))
	cmd.Path = *builtProgram
	read := connectStdio(t, cmd).ask(callLine(1, "note_read", `{"path":"Roses.pdf"}`))
	if read.failure() != "" || !strings.Contains(read.Result.Content[0].Text, "Mildew") {
		t.Errorf("got %+v", read)
	}
}
