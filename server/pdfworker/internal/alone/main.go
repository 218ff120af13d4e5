// Alone is the PDF worker without the rest of the program, for tests.
package main

import (
	"log"
	"os"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/pdfworker"
)

func main() {
	if err := pdfworker.Serve(os.Stdin, os.Stdout, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
