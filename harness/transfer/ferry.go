// Package ferry lets the processes of a job reach the supervisor over TCP, as launchers' own daemons do:
// to fetch a file that their host lacks, and to report without MPI.
//
// A report must open with the run's token. That is never put in a command's arguments, since every user can read those.
// The file is no secret, and is asked for by its hash.
package transfer

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A Ferry offers one file, and passes other connections on.
type Ferry struct {
	Token string
	Port  int
	// Addresses are this host's, the likeliest first.
	Addresses []string

	listener net.Listener
	content  []byte
	hash     string
	// sent counts the bytes of the file that have gone out, and open the connections that are being served.
	sent, open atomic.Int64
}

// Sent returns how many bytes of the file have gone out, to all takers.
func (f *Ferry) Sent() int64 { return f.sent.Load() }

// Open starts to offer a file. report, unless nil, takes the connections that come to report.
func Open(file string, report func(net.Conn, *bufio.Reader)) (*Ferry, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", ":0")
	if err != nil {
		return nil, err
	}
	f := &Ferry{Token: rand.Text(), Port: int(netip.MustParseAddrPort(listener.Addr().String()).Port()), Addresses: addresses(), listener: listener, content: content}
	f.hash = fmt.Sprintf("%x", sha256.Sum256(content))
	go func() {
		for {
			connection, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(100 * time.Millisecond) // out of descriptors, until some rank ends
				continue
			}
			f.open.Add(1)
			go f.serve(connection, report)
		}
	}()
	return f, nil
}

// Drain serves the connections that were made while this process was paused. It waits for as long as they keep ending.
func (f *Ferry) Drain() {
	const patience = 500 * time.Millisecond
	// Connections are accepted in turn, so once this one has been answered the earlier ones are being served.
	if last, err := net.DialTimeout("tcp", fmt.Sprint("127.0.0.1:", f.Port), patience); err == nil {
		_ = last.SetDeadline(time.Now().Add(10 * patience))
		fmt.Fprintln(last)
		_, _ = io.Copy(io.Discard, last) // only its end matters
		last.Close()
	}
	fewest, since := f.open.Load(), time.Now()
	for ; fewest > 0 && time.Since(since) < patience; time.Sleep(time.Millisecond) {
		if open := f.open.Load(); open < fewest {
			fewest, since = open, time.Now()
		}
	}
}

// Close stops taking connections.
func (f *Ferry) Close() error { return f.listener.Close() }

func (f *Ferry) serve(connection net.Conn, report func(net.Conn, *bufio.Reader)) {
	defer f.open.Add(-1)
	defer connection.Close()
	_ = connection.SetReadDeadline(time.Now().Add(30 * time.Second))
	reader := bufio.NewReader(connection)
	line, _ := reader.ReadSlice('\n')
	token, verb, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	_ = connection.SetReadDeadline(time.Time{})
	switch {
	case verb == "get" && token == f.hash:
		for part := range slices.Chunk(f.content, 64<<10) {
			n, _ := connection.Write(part) // the other end checks what it got
			f.sent.Add(int64(n))
		}
	case verb == "report" && report != nil && subtle.ConstantTimeCompare([]byte(token), []byte(f.Token)) == 1:
		report(connection, reader)
	}
}

// addresses puts private ones first, since a cluster's hosts seldom reach a public one, and loopback last.
func addresses() (texts []string) {
	all, _ := net.InterfaceAddrs()
	var own []netip.Addr
	for _, address := range all {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
			own = append(own, prefix.Addr())
		}
	}
	for _, private := range []bool{true, false} {
		for _, address := range own {
			if address.IsPrivate() == private {
				texts = append(texts, address.String())
			}
		}
	}
	return slices.Concat(texts, []string{"127.0.0.1"})
}

// Script returns bash commands that fetch the file into a private temporary folder, and set $fetched to a path for it.
// The folder is removed at once and the file lives on as an open descriptor, so nothing is left however the job ends.
func (f *Ferry) Script() string {
	return fmt.Sprintf(`fetched=; for folder in "${TMPDIR:-/tmp}" /tmp /dev/shm /var/tmp; do `+
		`folder=$(mktemp -d "$folder/commbench.XXXXXXXX" 2>/dev/null) || continue; trap 'rm -rf "$folder"' EXIT; `+
		`file=$folder/commbench; : >"$file"; chmod 700 "$file"; [ -x "$file" ] && for address in %s; do `+
		`timeout 3 bash -c ": <>/dev/tcp/$address/%[2]d" 2>/dev/null || continue; `+
		`timeout 3600 bash -c "exec 3<>/dev/tcp/$address/%[2]d; echo %s get >&3; cat <&3" >"$file" 2>/dev/null; `+
		`[ "$(sha256sum <"$file")" = "%[3]s  -" ] && exec {kept}<"$file" && fetched=/proc/$$/fd/$kept && break; done; `+
		`rm -rf "$folder"; trap - EXIT; [ -n "$fetched" ] && break; done; `,
		strings.Join(f.Addresses, " "), f.Port, f.hash)
}
