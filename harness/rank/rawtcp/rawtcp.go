// Package rawtcp joins the two ranks of a pair by a TCP connection, on the interfaces that MPI uses between them.
package rawtcp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"

	"commbench/mpibind"
)

const (
	tagSocket = 102
	// connectTimeout ends the wait behind a firewall that drops packets. It allows for two lost ones.
	connectTimeout = 4 * time.Second
)

// errOtherRank has no text, since the other rank says what went wrong.
var errOtherRank = errors.New("")

// Sockets has a rank's connection to each partner. Like MPI's own, they stay open until the rank ends.
type Sockets map[int]int

// To returns the descriptor of the connection to the other rank of a pair, which is that partner in the world.
// Both ranks call it, and both fail if one does.
func (s Sockets) To(partner int, pair mpibind.Comm, sameHost bool) (int, error) {
	if socket, known := s[partner]; known {
		return socket, nil
	}
	own, err := netip.AddrFrom4([4]byte{127, 0, 0, 1}), error(nil)
	if !sameHost {
		own, err = addressInUse(pair)
	}
	if err := agree(pair, err); err != nil {
		return 0, err
	}
	open := dial
	if pair.Rank == 1 {
		open = accept
	}
	socket, err := descriptorOf(open(pair, own))
	if err := agree(pair, err); err != nil {
		return 0, err
	}
	s[partner] = socket
	return socket, nil
}

// agree returns the rank's own error, or errOtherRank if only the other rank has one.
func agree(pair mpibind.Comm, own error) error {
	failed := []int64{0}
	if own != nil {
		failed[0] = 1
	}
	failed = pair.Max(failed)
	pair.Broadcast(failed)
	if own == nil && failed[0] != 0 {
		return errOtherRank
	}
	return own
}

// accept takes only the connection that the other rank says is its own.
func accept(pair mpibind.Comm, own netip.Addr) (*net.TCPConn, error) {
	listener, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(netip.AddrPortFrom(own, 0)))
	if err != nil {
		sendAddress(pair, nil)
		return nil, fmt.Errorf("raw TCP cannot listen: %w", err)
	}
	defer listener.Close()
	sendAddress(pair, listener.Addr())
	expected := receiveAddress(pair)
	if expected == nil {
		return nil, errOtherRank
	}
	if err := listener.SetDeadline(time.Now().Add(connectTimeout)); err != nil {
		return nil, err
	}
	for {
		connection, err := listener.AcceptTCP()
		if err != nil {
			return nil, fmt.Errorf("raw TCP got no connection from %s: %w", expected, err)
		}
		if connection.RemoteAddr().String() == expected.String() {
			return connection, nil
		}
		connection.Close()
	}
}

func dial(pair mpibind.Comm, own netip.Addr) (*net.TCPConn, error) {
	listener := receiveAddress(pair)
	if listener == nil {
		return nil, errOtherRank
	}
	dialer := net.Dialer{Timeout: connectTimeout, LocalAddr: net.TCPAddrFromAddrPort(netip.AddrPortFrom(own, 0))}
	connection, err := dialer.Dial("tcp4", listener.String())
	if err != nil {
		sendAddress(pair, nil)
		return nil, fmt.Errorf("raw TCP cannot connect, perhaps because of a firewall: %w", err)
	}
	sendAddress(pair, connection.LocalAddr())
	return connection.(*net.TCPConn), nil
}

// An address travels as its four bytes and its port. No address has port 0.
const portWord = net.IPv4len

func sendAddress(pair mpibind.Comm, address net.Addr) {
	words := make([]int64, portWord+1)
	if tcp, isTCP := address.(*net.TCPAddr); isTCP {
		for i, part := range tcp.IP.To4() {
			words[i] = int64(part)
		}
		words[portWord] = int64(tcp.Port)
	}
	pair.Send(words, 1-pair.Rank, tagSocket)
}

func receiveAddress(pair mpibind.Comm) *net.TCPAddr {
	words := make([]int64, portWord+1)
	pair.Receive(words, 1-pair.Rank, tagSocket)
	if words[portWord] == 0 {
		return nil
	}
	address := &net.TCPAddr{Port: int(words[portWord])}
	for _, part := range words[:portWord] {
		address.IP = append(address.IP, byte(part))
	}
	return address
}

// descriptorOf takes a connection away from Go's poller, which would otherwise wake for every message.
// Go has already turned Nagle's algorithm off, as MPI libraries do.
func descriptorOf(connection *net.TCPConn, err error) (socket int, _ error) {
	if err != nil {
		return 0, err
	}
	defer connection.Close()
	raw, err := connection.SyscallConn()
	if err != nil {
		return 0, err
	}
	controlErr := raw.Control(func(fd uintptr) { socket, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	return socket, errors.Join(controlErr, err)
}
