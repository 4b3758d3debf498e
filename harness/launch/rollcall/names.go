package rollcall

import (
	"context"
	"math/bits"
	"strings"
)

// Match pairs the names that hosts call themselves with the given names that differ only in case or by a domain.
// It leaves out a name that fits several hosts.
func Match(given, ownNames []string) (givenFor map[string]string) {
	exact := map[string]string{}
	// longer has the given names under each of their shorter forms.
	longer := map[string][]string{}
	for _, host := range given {
		forms := formsOf(host)
		exact[forms[0]] = host
		for _, form := range forms[1:] {
			longer[form] = append(longer[form], host)
		}
	}

	givenFor = map[string]string{}
	for _, ownName := range ownNames {
		forms := formsOf(ownName)
		if fitting := longer[forms[0]]; len(fitting) == 1 {
			givenFor[ownName] = fitting[0]
		}
		if host, found := firstIn(exact, forms); found {
			givenFor[ownName] = host
		}
	}
	return givenFor
}

// formsOf returns a name in lower case, and then with less and less of its domain.
func formsOf(name string) []string {
	form := strings.ToLower(name)
	forms := []string{form}
	for strings.Contains(form, ".") {
		form = form[:strings.LastIndex(form, ".")]
		forms = append(forms, form)
	}
	return forms
}

func firstIn(hosts map[string]string, forms []string) (host string, found bool) {
	for _, form := range forms {
		if host, found := hosts[form]; found {
			return host, true
		}
	}
	return "", false
}

// Names pairs the names that hosts call themselves with their given names, such as addresses, by asking the hosts.
// It leaves out the hosts that do not answer.
func (ask Ask) Names(ctx context.Context, hosts []string) (givenFor map[string]string) {
	givenFor = map[string]string{}
	for _, g := range ask.call(ctx, hosts, false).present {
		for ownName, place := range ask.places(ctx, g) {
			if givenFor[ownName] == "" {
				givenFor[ownName] = g.hosts[place]
			}
		}
	}
	return givenFor
}

// places returns the place in a complete group of the host that has each name, or nothing if the hosts answer
// differently now. A launcher need not number its ranks in the order of its hostfile. So for each binary digit,
// one launcher asks the hosts whose place has that digit set, and the launchers that hear a name spell its place.
func (ask Ask) places(ctx context.Context, g group) map[string]int {
	withDigit := make([][]string, bits.Len(uint(len(g.hosts)-1)))
	for digit := range withDigit {
		for place, host := range g.hosts {
			if place>>digit&1 == 1 {
				withDigit[digit] = append(withDigit[digit], host)
			}
		}
	}

	places := map[string]int{}
	for _, ownName := range g.ownNames {
		places[ownName] = 0
	}
	for digit, asked := range ask.each(ctx, withDigit) {
		for _, ownName := range asked.ownNames {
			places[ownName] |= 1 << digit
		}
	}
	if !isOneToOne(places, len(g.hosts)) {
		return nil
	}
	return places
}

func isOneToOne(places map[string]int, count int) bool {
	taken := make([]bool, count)
	for _, place := range places {
		if place >= count || taken[place] {
			return false
		}
		taken[place] = true
	}
	return len(places) == count
}
