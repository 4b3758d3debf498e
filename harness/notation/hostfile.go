package notation

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

const (
	// MaxSlots is the most ranks that one host may be given.
	MaxSlots = 4096
	// mostMentions bounds the work that one file can cause. PBS mentions a host once for each of its slots.
	mostMentions = 100 * MaxHosts
)

var (
	cpuList  = regexp.MustCompile(`^[\d+-]+$`)
	userName = regexp.MustCompile(`^\w[\w.-]*$`)
	// tightSigns takes away the spaces that people put around an equals sign or a colon.
	tightSigns = strings.NewReplacer(" = ", "=", " =", "=", "= ", "=", " : ", ":", ": ", ":", " :", ":")
)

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

// Hosts reads a list such as a:2,node[01-08]. Names come back in lower case, each once.
func Hosts(text string) ([]Host, error) {
	set := hostSet{index: map[string]int{}}
	if err := set.addLine(splitList(text)); err != nil {
		return nil, err
	}
	return set.result()
}

// HostFile reads a host file: Hydra's (host:4), Open MPI's (host slots=4), PBS's (a line a slot), or lists of names.
func HostFile(text string) ([]Host, error) {
	set := hostSet{index: map[string]int{}}
	if err := EachLine(text, set.addLine); err != nil {
		return nil, err
	}
	return set.result()
}

// A hostSet collects hosts in the order in which they are first named.
type hostSet struct {
	hosts []Host
	// index has each name's place in hosts, and mentions counts every time that a host was named.
	index    map[string]int
	mentions int
}

func (s *hostSet) result() ([]Host, error) {
	if len(s.hosts) == 0 {
		return nil, errors.New("it names no host")
	}
	return s.hosts, nil
}

func (s *hostSet) addLine(words []string) error {
	entries, err := readEntries(words)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := s.addEntry(e); err != nil {
			return err
		}
	}
	return nil
}

func (s *hostSet) addEntry(e entry) error {
	if e.user != "" && !userName.MatchString(e.user) {
		return fmt.Errorf("%.80q is not a login name", e.user)
	}
	names, err := expandItem(e.hosts)
	if err != nil {
		return err
	}
	slots, err := strconv.Atoi(e.slots)
	if err != nil || slots < 1 || slots > MaxSlots {
		return fmt.Errorf("%s has %q slots: give a number from 1 to %d", e.hosts, e.slots, MaxSlots)
	}

	for _, name := range names {
		if _, known := s.index[name]; !known {
			s.index[name] = len(s.hosts)
			s.hosts = append(s.hosts, Host{Name: name, User: e.user})
		}
		s.hosts[s.index[name]].Slots += slots
	}
	s.mentions += len(names)
	if len(s.hosts) > MaxHosts || s.mentions > mostMentions {
		return ErrTooManyHosts
	}
	return nil
}

// An entry is one name or range of a host list, with what stood beside it.
type entry struct{ hosts, slots, user string }

// readEntries reads one line. A number or an option belongs to the name before it.
func readEntries(words []string) ([]entry, error) {
	var entries []entry
	inBinding := false
	for _, word := range splitList(tightSigns.Replace(strings.Join(words, " "))) {
		if inBinding && cpuList.MatchString(word) {
			continue // This is the rest of a list such as binding=user:0,6.
		}
		inBinding = strings.Contains(strings.ToLower(word), "binding=")

		key, value, isSetting := readSetting(word)
		if isSetting {
			if len(entries) == 0 {
				return nil, fmt.Errorf("%q stands where a host name should", word)
			}
			entries[len(entries)-1].set(key, value)
			continue
		}
		next, err := readEntry(word)
		if err != nil {
			return nil, err
		}
		entries = append(entries, next)
	}
	return entries, nil
}

// readSetting reads KEY=VALUE, or a bare number of slots.
func readSetting(word string) (key, value string, isSetting bool) {
	if _, err := strconv.Atoi(word); err == nil {
		return "slots", word, true
	}
	// An equals sign after a colon belongs to a host, as in Hydra's node01:2:ifhn=10.0.0.1.
	beforeColon, _, _ := strings.Cut(word, ":")
	key, value, isSetting = strings.Cut(beforeColon, "=")
	return strings.ToLower(key), value, isSetting
}

// set applies a setting. Launchers have more of them, which say nothing that commbench needs.
func (e *entry) set(key, value string) {
	switch key {
	case "slots", "cpu", "count":
		e.slots = value
	case "user", "username":
		e.user = value
	}
}

// readEntry reads [USER@]HOSTS[:SLOTS].
func readEntry(word string) (entry, error) {
	var e entry
	if user, rest, found := strings.Cut(word, "@"); found {
		e.user = user
		word = rest
	}
	if isIPv6(word) {
		return e, fmt.Errorf(
			"%q is an IPv6 address, which launchers read as a host with slots: give the host's name", word)
	}
	hosts, rest, _ := strings.Cut(strings.ToLower(word), ":")
	e.hosts = hosts
	e.slots, _, _ = strings.Cut(rest, ":")
	if e.slots == "" || strings.Contains(e.slots, "=") {
		e.slots = "1"
	}
	return e, nil
}

func isIPv6(word string) bool {
	if strings.Contains(word, "::") {
		return true
	}
	address, err := netip.ParseAddr(strings.Trim(word, "[]"))
	return err == nil && address.Is6()
}
