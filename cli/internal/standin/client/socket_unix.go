//go:build unix

package client

import (
	"net"
	"os"
	"path/filepath"
)

func socket(home string) string { return filepath.Join(home, ".standin.sock") }

// Listen opens the app's end.
func Listen(home string) (net.Listener, error) {
	_ = os.Remove(socket(home)) // left by an app that was killed
	return net.Listen("unix", socket(home))
}

// Dial connects to the app.
func Dial(home string) (net.Conn, error) { return net.Dial("unix", socket(home)) }
