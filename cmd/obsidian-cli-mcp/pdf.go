package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/pdfworker"
)

const pdfWorkerName = "pdf-worker"

// newPDFWorkerCommand is the child process that the server starts to read PDFs.
func newPDFWorkerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    pdfWorkerName + " CACHE",
		Hidden: true,
		Args:   withUsage(cobra.ExactArgs(1)),
		RunE:   func(_ *cobra.Command, args []string) error { return pdfworker.Serve(os.Stdin, os.Stdout, args[0]) },
	}
}

func pdfWorkerCommand() []string {
	self, _ := os.Executable() // if it is unknown, reading a PDF says that the worker did not start
	return []string{self, pdfWorkerName}
}
