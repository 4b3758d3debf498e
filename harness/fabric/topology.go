// Package fabric describes the network between the hosts: which hosts are connected to which switch.
package fabric

import (
	"errors"
	"slices"
	"strings"

	"commbench/harness/notation"
	"commbench/results"
)

// mostMentions bounds the work that one file can cause. A host with several rails is mentioned once for each.
const mostMentions = 10 * notation.MaxHosts

// switchKeys are the settings that a line of topology.conf may have, in lower case.
var switchKeys = []string{"switchname", "nodes", "switches", "linkspeed"}

var errNoSwitchLine = errors.New("expected SwitchName=NAME with Nodes=HOSTS or Switches=NAMES")

// Topology reads Slurm's topology.conf, and returns the leaf switches with their hosts.
func Topology(text string) ([]results.Group, error) {
	reader := topologyReader{placed: map[string]bool{}}
	withoutContinuations := strings.ReplaceAll(text, "\\\n", "")
	if err := notation.EachLine(withoutContinuations, reader.addSwitch); err != nil {
		return nil, err
	}
	if reader.leaves == nil {
		return nil, errors.New("no switch has Nodes=")
	}
	return reader.leaves, nil
}

// A topologyReader collects the leaf switches of the lines that it has read.
type topologyReader struct {
	leaves []results.Group
	// placed has the hosts that are under some leaf, and mentions counts every time that a host was named.
	placed   map[string]bool
	mentions int
}

// addSwitch reads the words of one line.
func (r *topologyReader) addSwitch(words []string) error {
	settings, err := switchSettings(words)
	if err != nil {
		return err
	}
	hosts, err := notation.Expand(strings.ToLower(settings["nodes"]))
	if err != nil {
		return err
	}
	r.mentions += len(hosts)
	if r.mentions > mostMentions {
		return notation.ErrTooManyHosts
	}

	// A host with several rails is listed under several switches. It counts as being under the first of them.
	leaf := results.Group{Name: settings["switchname"]}
	for _, host := range hosts {
		if !r.placed[host] {
			r.placed[host] = true
			leaf.Hosts = append(leaf.Hosts, host)
		}
	}
	if leaf.Hosts != nil {
		r.leaves = append(r.leaves, leaf)
	}
	return nil
}

// switchSettings returns a line's values by key. A word without a key continues the list of the key before it.
func switchSettings(words []string) (map[string]string, error) {
	lists := map[string][]string{}
	key := ""
	for _, word := range words {
		if name, value, found := strings.Cut(word, "="); found {
			key = strings.ToLower(name)
			word = value
		}
		if !slices.Contains(switchKeys, key) {
			return nil, errNoSwitchLine
		}
		lists[key] = append(lists[key], strings.Trim(word, `"`))
	}
	if lists["switchname"] == nil {
		return nil, errNoSwitchLine
	}

	settings := map[string]string{}
	for key, list := range lists {
		settings[key] = strings.Join(list, ",")
	}
	return settings, nil
}
