// Package transfer lets the processes of a job reach the supervisor over TCP, as launchers' own daemons do:
// to fetch a file that their host lacks, and to report without MPI.
//
// A connection opens with one line, "HASH get" or "TOKEN report". The token is never put in a command's arguments,
// since every user can read those. The file is no secret, and is asked for by its hash.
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
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// requestTimeout is how long a connection may take to say what it wants. After that it only holds a descriptor.
	requestTimeout = 30 * time.Second
	// acceptRetry is the pause after a failed accept. The usual cause is a lack of descriptors, until some rank ends.
	acceptRetry = 100 * time.Millisecond
	// chunkBytes of the file are sent at a time, so that Sent keeps rising on a slow link.
	chunkBytes = 64 << 10
	// Drain stops waiting when no connection has ended for drainPatience. Those that are left are of running ranks.
	drainPatience = 500 * time.Millisecond
	// backlogPatience is how long the connections that wait to be accepted may take in all.
	backlogPatience = 10 * drainPatience
)

// A Server offers one file, and passes on the connections that come to report.
type Server struct {
	// Token is the secret with which a report must open.
	Token string
	Port  int
	// Addresses are this host's, the likeliest first.
	Addresses []string

	listener net.Listener
	report   func(net.Conn, *bufio.Reader)
	content  []byte
	hash     string
	// sent counts the bytes of the file that have gone out, and open the connections that are being served.
	sent, open atomic.Int64
}

// Open starts to offer a file. report, unless nil, takes the connections that come to report.
func Open(file string, report func(net.Conn, *bufio.Reader)) (*Server, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", ":0")
	if err != nil {
		return nil, err
	}
	s := &Server{
		Token:     rand.Text(),
		Port:      int(netip.MustParseAddrPort(listener.Addr().String()).Port()),
		Addresses: likeliestFirst(interfaceAddresses()),
		listener:  listener,
		report:    report,
		content:   content,
		hash:      fmt.Sprintf("%x", sha256.Sum256(content)),
	}
	go s.accept()
	return s, nil
}

// Sent returns how many bytes of the file have gone out, to all hosts together.
func (s *Server) Sent() int64 { return s.sent.Load() }

// Close stops taking connections.
func (s *Server) Close() error { return s.listener.Close() }

func (s *Server) accept() {
	for {
		connection, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptRetry)
			continue
		}
		s.open.Add(1)
		go s.serve(connection)
	}
}

func (s *Server) serve(connection net.Conn) {
	defer s.open.Add(-1)
	defer connection.Close()

	_ = connection.SetReadDeadline(time.Now().Add(requestTimeout))
	reader := bufio.NewReader(connection)
	request, _ := reader.ReadSlice('\n')
	key, verb, _ := strings.Cut(strings.TrimSpace(string(request)), " ")
	_ = connection.SetReadDeadline(time.Time{})

	switch {
	case verb == "get" && key == s.hash:
		s.sendFile(connection)
	case verb == "report" && s.report != nil && s.isToken(key):
		s.report(connection, reader)
	}
}

func (s *Server) isToken(key string) bool {
	return subtle.ConstantTimeCompare([]byte(key), []byte(s.Token)) == 1
}

func (s *Server) sendFile(connection net.Conn) {
	for chunk := range slices.Chunk(s.content, chunkBytes) {
		written, _ := connection.Write(chunk) // the other end checks what it got
		s.sent.Add(int64(written))
	}
}

// Drain serves the connections that were made while this process was paused.
// It waits for as long as they keep ending.
func (s *Server) Drain() {
	s.awaitBacklog()
	fewest := s.open.Load()
	lastEnded := time.Now()
	for fewest > 0 && time.Since(lastEnded) < drainPatience {
		if open := s.open.Load(); open < fewest {
			fewest = open
			lastEnded = time.Now()
		}
		time.Sleep(time.Millisecond)
	}
}

// awaitBacklog makes a connection of its own, and waits until the server closes it.
// Connections are accepted in turn, so all earlier ones are then being served.
func (s *Server) awaitBacklog() {
	last, err := net.DialTimeout("tcp", net.JoinHostPort(loopback, strconv.Itoa(s.Port)), drainPatience)
	if err != nil {
		return
	}
	defer last.Close()
	_ = last.SetDeadline(time.Now().Add(backlogPatience))
	fmt.Fprintln(last)
	_, _ = io.Copy(io.Discard, last) // only its end matters
}
