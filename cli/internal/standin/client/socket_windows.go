package client

import (
	"errors"
	"net"
	"os"
	"path/filepath"
)

// Wine has no Unix sockets, so here the app takes a loopback port, and names it in a file.

func addressFile(home string) string { return filepath.Join(home, ".standin.address") }

type listener struct {
	net.Listener
	file string
}

// Close withdraws the address, which another program may get next.
func (l listener) Close() error { return errors.Join(os.Remove(l.file), l.Listener.Close()) }

// Listen opens the app's end.
func Listen(home string) (net.Listener, error) {
	port, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return listener{port, addressFile(home)}, os.WriteFile(addressFile(home), []byte(port.Addr().String()), 0o600)
}

// Dial connects to the app.
func Dial(home string) (net.Conn, error) {
	address, err := os.ReadFile(addressFile(home))
	if err != nil {
		return nil, &net.OpError{Op: "dial", Err: err}
	}
	return net.Dial("tcp", string(address))
}
