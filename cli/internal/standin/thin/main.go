// Thin is the stand-in without its app. Tests start it thousands of times, and
// it starts faster for having no JavaScript engine to set up.
package main

import (
	"os"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli/internal/standin/client"
)

func main() { os.Exit(client.Main()) }
