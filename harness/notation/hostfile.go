package notation

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"

	"commbench/results/textfile"
)

const (
	// maxFile bounds a host file, a topology or a spec.
	maxFile = 16 << 20
	// MaxSlots is the most ranks that one host may be given.
	MaxSlots = 4096
)

// ReadFile reads a small text file and hands it to a parser, naming the file in any error.
func ReadFile[T any](path string, parse func(text string) (T, error)) (none T, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(textfile.Decode(file), maxFile+1))
	switch {
	case err != nil:
		return none, err
	case len(text) > maxFile:
		return none, fmt.Errorf("%s is larger than %d MiB", path, maxFile>>20)
	case bytes.IndexByte(text, 0) >= 0:
		return none, fmt.Errorf("%s is not a text file", path)
	}
	parsed, err := parse(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(text)))
	if err != nil {
		return none, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

// EachLine calls read with the words of each line, less comments, and numbers its errors.
func EachLine(text string, read func(words []string) error) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if words := splitList(line); len(words) > 0 {
			if err := read(words); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	return nil
}

// A Host is a name, with the number of ranks that it was given or how often it was named.
type Host struct {
	Name  string
	Slots int
	// User is the login name to use there, if one was given.
	User string
}

// Names returns the hosts' names.
func Names(hosts []Host) []string {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i] = host.Name
	}
	return names
}

type hostSet struct {
	hosts []Host
	index map[string]int
	named int
}

// Hosts reads a list such as a:2,node[01-08]. Names come back in lower case, each once.
func Hosts(text string) ([]Host, error) {
	set := hostSet{index: map[string]int{}}
	if err := set.add(splitList(text)); err != nil {
		return nil, err
	}
	return set.result()
}

// HostFile reads a host file: Hydra's (host:4), Open MPI's (host slots=4), PBS's (a line a slot), or lists of names.
func HostFile(text string) ([]Host, error) {
	set := hostSet{index: map[string]int{}}
	if err := EachLine(text, set.add); err != nil {
		return nil, err
	}
	return set.result()
}

func (s *hostSet) result() ([]Host, error) {
	if len(s.hosts) == 0 {
		return nil, errors.New("it names no host")
	}
	return s.hosts, nil
}

// An entry is one name or range of a host list, with what stood beside it.
type entry struct{ hosts, slots, user string }

func (s *hostSet) add(words []string) error {
	var entries []entry
	tight := strings.NewReplacer(" = ", "=", " =", "=", "= ", "=", " : ", ":", ": ", ":", " :", ":")
	inOption := false
	for _, word := range splitList(tight.Replace(strings.Join(words, " "))) {
		name, _, _ := strings.Cut(word, ":")
		key, value, option := strings.Cut(name, "=")
		key = strings.ToLower(key)
		_, notNumber := strconv.Atoi(word)
		switch last := len(entries) - 1; {
		case inOption && !option && cpuList.MatchString(word):
			continue // the rest of a list such as binding=user:0,6
		case !option && notNumber != nil:
			next, err := readEntry(word)
			if err != nil {
				return err
			}
			entries = append(entries, next)
		case last < 0:
			return fmt.Errorf("%q stands where a host name should", word)
		case !option:
			entries[last].slots = word
		case key == "slots" || key == "cpu" || key == "count":
			entries[last].slots = value
		case key == "user" || key == "username":
			entries[last].user = value
		}
		inOption = strings.Contains(strings.ToLower(word), "binding=")
	}
	for _, entry := range entries {
		if err := s.addHosts(entry); err != nil {
			return err
		}
	}
	return nil
}

var (
	cpuList  = regexp.MustCompile(`^[\d+-]+$`)
	userName = regexp.MustCompile(`^\w[\w.-]*$`)
)

// readEntry reads [USER@]HOSTS[:SLOTS].
func readEntry(word string) (e entry, _ error) {
	if user, rest, found := strings.Cut(word, "@"); found {
		e.user, word = user, rest
	}
	address, err := netip.ParseAddr(strings.Trim(word, "[]"))
	if err == nil && address.Is6() || strings.Contains(word, "::") {
		return e, fmt.Errorf("%q is an IPv6 address, which launchers read as a host with slots: give the host's name", word)
	}
	name, rest, _ := strings.Cut(strings.ToLower(word), ":")
	e.hosts = name
	e.slots, _, _ = strings.Cut(rest, ":")
	if e.slots == "" || strings.Contains(e.slots, "=") {
		e.slots = "1"
	}
	return e, nil
}

func (s *hostSet) addHosts(e entry) error {
	list, count := e.hosts, e.slots
	if e.user != "" && !userName.MatchString(e.user) {
		return fmt.Errorf("%.80q is not a login name", e.user)
	}
	names, err := expandItem(list)
	if err != nil {
		return err
	}
	slots, err := strconv.Atoi(count)
	if err != nil || slots < 1 || slots > MaxSlots {
		return fmt.Errorf("%s has %q slots: give a number from 1 to %d", list, count, MaxSlots)
	}
	for _, name := range names {
		if _, known := s.index[name]; !known {
			s.index[name], s.hosts = len(s.hosts), append(s.hosts, Host{Name: name, User: e.user})
		}
		s.hosts[s.index[name]].Slots += slots
	}
	if s.named += len(names); len(s.hosts) > MaxHosts || s.named > 100*MaxHosts {
		return ErrTooManyHosts
	}
	return nil
}
