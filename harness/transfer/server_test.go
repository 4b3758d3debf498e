package transfer

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// content is longer than one chunk.
var content = strings.Repeat("0123456789", chunkBytes/4)

func offer(t *testing.T, report func(net.Conn, *bufio.Reader)) *Server {
	t.Helper()
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	server, err := Open(file, report)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	server.Addresses = []string{loopback}
	return server
}

func send(t *testing.T, server *Server, text string) net.Conn {
	t.Helper()
	connection, err := net.Dial("tcp", net.JoinHostPort(loopback, strconv.Itoa(server.Port)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	fmt.Fprint(connection, text)
	return connection
}

func ask(t *testing.T, server *Server, text string) string {
	t.Helper()
	answer, _ := io.ReadAll(send(t, server, text))
	return string(answer)
}

func TestOnlyTheRightKeyOpensEachRequest(t *testing.T) {
	server := offer(t, func(connection net.Conn, reader *bufio.Reader) {
		line, _ := reader.ReadString('\n')
		fmt.Fprint(connection, "heard ", line)
	})
	for request, want := range map[string]string{
		server.hash + " get\n":            content,
		server.Token + " report\nhello\n": "heard hello\n",
		server.Token + " get\n":           "",
		server.hash + " report\nhello\n":  "",
		"\n":                              "",
	} {
		if got := ask(t, server, request); got != want {
			t.Errorf("%q got %.20q", request, got)
		}
	}
	if server.Sent() != int64(len(content)) {
		t.Errorf("%d bytes were counted", server.Sent())
	}
}

func TestAServerThatTakesNoReportsRefusesThem(t *testing.T) {
	server := offer(t, nil)
	if got := ask(t, server, server.Token+" report\n"); got != "" {
		t.Error(got)
	}
}

// fetch runs the script, and returns what it fetched.
func fetch(t *testing.T, server *Server) string {
	t.Helper()
	folder := t.TempDir()
	command := exec.Command("bash", "-c", server.Script()+`[ -z "$fetched" ] || cat "$fetched"`)
	command.Env = append(os.Environ(), "TMPDIR="+folder)
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the script left %v", left)
	}
	return string(output)
}

func TestTheScriptFetchesTheFileWithoutTheToken(t *testing.T) {
	server := offer(t, nil)
	if got := fetch(t, server); got != content {
		t.Errorf("it fetched %d of %d bytes", len(got), len(content))
	}
	if strings.Contains(server.Script(), server.Token) {
		t.Error("the script holds the token")
	}
}

func TestTheScriptRefusesAFileWithAnotherHash(t *testing.T) {
	server := offer(t, nil)
	other := &Server{Addresses: server.Addresses, Port: server.Port, hash: "0123"}
	if got := fetch(t, other); got != "" {
		t.Errorf("it kept %d bytes", len(got))
	}
}

func TestDrainWaitsForReportsThatAreUnderWay(t *testing.T) {
	var finished atomic.Int64
	server := offer(t, func(net.Conn, *bufio.Reader) {
		time.Sleep(20 * time.Millisecond)
		finished.Add(1)
	})
	for range 10 {
		send(t, server, server.Token+" report\n")
	}
	server.Drain()
	if finished.Load() != 10 {
		t.Errorf("%d of 10 reports had finished", finished.Load())
	}
}

func TestPrivateAddressesComeFirstAndLoopbackLast(t *testing.T) {
	var addresses []netip.Addr
	for _, text := range []string{"127.0.0.1", "192.0.2.1", "fe80::1", "10.0.0.1"} {
		addresses = append(addresses, netip.MustParseAddr(text))
	}
	if got := likeliestFirst(addresses); !slices.Equal(got, []string{"10.0.0.1", "192.0.2.1", loopback}) {
		t.Error(got)
	}
}
