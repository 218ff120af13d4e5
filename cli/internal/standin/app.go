package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli/internal/standin/client"
)

// crashBytes is the length of message that ends the app.
const crashBytes = 4000

// maxAnswerBytes is where an answer is cut off. The real limit, if there is one, is not known.
const maxAnswerBytes = 4 << 20

// obsidian is the running app.
type obsidian struct {
	home     string
	listener net.Listener

	mu     sync.Mutex
	vaults []*vault
	focus  []*vault // the open ones, the one in front last
	faults []*fault
	held   []client.Message
	called sync.Cond // signals each call
}

func launch(home string, folders []string) error {
	if conn, err := client.Dial(home); err == nil {
		conn.Close()
		return errors.New("the stand-in is already running")
	}
	debug.SetGCPercent(400)
	app := &obsidian{home: home}
	app.called.L = &app.mu
	if err := app.loadRegistry(); err != nil {
		return err
	}
	for _, folder := range folders {
		if err := app.open(app.register(folder)); err != nil {
			return err
		}
	}
	var err error
	if app.listener, err = client.Listen(home); err != nil {
		return err
	}
	app.takeLock()
	if os.Getenv("STANDIN_ENDS_WITH_STDIN") != "" {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			app.quit()
		}()
	}
	fmt.Println("ready")
	for {
		conn, err := app.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			select {} // quit is about to exit
		}
		if err != nil {
			return err
		}
		go app.serve(conn)
	}
}

// quit leaves the registry saying that the vaults are open, as the real app does.
func (o *obsidian) quit() {
	o.listener.Close()
	os.Exit(0)
}

func (o *obsidian) serve(conn net.Conn) {
	defer conn.Close()
	line, err := bufio.NewReader(conn).ReadBytes('\n')
	var call client.Message
	if err != nil || json.Unmarshal(line, &call) != nil {
		return
	}
	if len(line) >= crashBytes {
		o.quit()
	}
	answer, hang := o.receive(call)
	if len(answer) > maxAnswerBytes {
		answer = answer[:maxAnswerBytes]
	}
	if answer != "" && !strings.HasSuffix(answer, "\n") {
		answer += "\n"
	}
	_, _ = io.WriteString(conn, answer)
	if hang {
		_, _ = io.Copy(io.Discard, conn) // until the client is killed
	}
}

func (o *obsidian) receive(call client.Message) (answer string, hang bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if client.IsControl(call.Argv) && call.Argv[0] != "standin:screen" {
		if err := o.control(call.Argv[0], parseParams(call.Argv[1:])); err != nil {
			return "Error: " + err.Error(), false
		}
		return "ok", false
	}
	o.called.Broadcast()
	return o.spoil(call, o.nextFault(call.Argv))
}

func (o *obsidian) control(command string, p params) error {
	switch command {
	case "standin:quit":
		o.quit()
	case "standin:open":
		return o.open(o.register(p["path"]))
	case "standin:close":
		return o.close(o.register(p["path"]))
	case "standin:crash":
		v := o.register(p["path"])
		err := o.open(v)
		if err == nil {
			v.window.dead = true
		}
		return err
	case "standin:fault":
		return o.addFault(p)
	case "standin:await":
		for slices.ContainsFunc(o.faults, func(f *fault) bool { return f.times > 0 }) {
			o.called.Wait()
		}
		return nil
	case "standin:heal":
		for _, call := range o.held {
			o.run(call, "")
		}
		o.faults, o.held = nil, nil
		for _, v := range o.focus {
			v.window.dead = false
		}
		return nil
	}
	if len(o.focus) == 0 {
		return errors.New("no vault is open")
	}
	if answer, _ := o.focus[len(o.focus)-1].window.command(command, p); answer != "ok" {
		return errors.New(answer)
	}
	return nil
}

// params are a command's arguments. A bare word counts as "true", and any
// value at all switches a flag on.
type params map[string]string

func parseParams(args []string) params {
	p := params{}
	for _, arg := range args {
		if key, value, ok := strings.Cut(arg, "="); ok {
			p[key] = value
		} else {
			p[key] = "true"
		}
	}
	return p
}

// split honours vault= only as the first argument.
func split(argv []string) (vaultName, command string, p params) {
	if len(argv) > 0 && strings.HasPrefix(argv[0], "vault=") {
		vaultName, argv = strings.TrimPrefix(argv[0], "vault="), argv[1:]
	}
	if len(argv) == 0 {
		return vaultName, "help", params{}
	}
	return vaultName, argv[0], parseParams(argv[1:])
}

func unknownCommand(command string) string {
	return fmt.Sprintf("Error: Command %q not found. It may require a plugin to be enabled.", command)
}

// run answers one call. diskFault, if set, spoils its first write.
func (o *obsidian) run(call client.Message, diskFault string) (answer string, hang bool) {
	name, command, p := split(call.Argv)
	v := o.pick(name, call.Cwd)
	if v == nil {
		return "Vault not found.", false
	}
	if v.window == nil {
		if err := o.open(v); err != nil {
			return "Error: " + err.Error(), false
		}
		return unknownCommand(command), false
	}
	if v.window.dead {
		return "", true
	}
	switch command {
	case "version":
		return "1.13.7 (installer 1.13.7)", false
	case "vaults":
		return o.listVaults(p["verbose"] != ""), false
	}
	v.window.diskFault = diskFault
	return v.window.command(command, p)
}
