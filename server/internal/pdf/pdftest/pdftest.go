// Package pdftest makes small PDFs, and builds a real worker to read them.
package pdftest

import (
	"fmt"
	"strings"
)

// Make returns a PDF with one page for each text, which is of ASCII lines. A page
// with no text holds a picture instead, as a scan does: black on its left half.
func Make(pages ...string) string { return assemble(pages, "") }

// Encrypted returns a PDF that the empty password does not open.
func Encrypted() string {
	key := strings.Repeat("5a", 32)
	return assemble([]string{"secret"}, fmt.Sprintf("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>", key, key))
}

// Endless returns a small PDF that takes far longer than a test to read: its page
// shows a form ten times, which shows another ten times, and so on.
func Endless() string {
	const first, depth = 10, 12
	file := strings.Replace(Make("x"), "/Font<<", fmt.Sprintf("/XObject<</X %d 0 R>>/Font<<", first), 1)
	file, _, _ = strings.Cut(strings.Replace(file, "(x) '", "/X Do", 1), "xref") // the engine finds objects without a table
	for i := first; i < first+depth; i++ {
		file += fmt.Sprintf("%d 0 obj\n<</Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</X %d 0 R>>>>/Length 60>>\nstream\n%s\nendstream\nendobj\n",
			i, i+1, strings.Repeat("/X Do ", 10))
	}
	return file + "trailer\n<</Root 1 0 R>>\n"
}

func assemble(pages []string, trailer string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	var kids strings.Builder
	for _, text := range pages {
		content := contentOf(text)
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids.String(), len(pages))

	var file, table strings.Builder
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(&file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, table.String(), trailer, file.Len())
	return file.String()
}

func contentOf(text string) string {
	if text == "" {
		return "300 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 00> EI"
	}
	escaped := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "\n", ") ' (").Replace(text)
	return "BT /F 11 Tf 14 TL 50 760 Td (" + escaped + ") ' ET"
}
