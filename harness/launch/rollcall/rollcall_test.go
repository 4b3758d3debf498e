package rollcall

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// A cluster stands in for hosts and their launcher.
type cluster struct {
	hosts []string
	dead  map[string]bool
	// slow hosts miss the first launcher that asks them alone.
	slow map[string]bool
	// partial says that live hosts answer beside a dead one. aliased says that no host knows its given name.
	partial, aliased bool

	mutex     sync.Mutex
	launchers int
}

func newCluster(size int, dead ...int) *cluster {
	c := &cluster{dead: map[string]bool{}, slow: map[string]bool{}}
	for i := range size {
		c.hosts = append(c.hosts, fmt.Sprint("n", i))
	}
	for _, i := range dead {
		c.dead[c.hosts[i]] = true
	}
	return c
}

func (c *cluster) ask(_ context.Context, hosts []string) (ownNames []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.launchers++
	if len(hosts) == 1 && c.slow[hosts[0]] {
		delete(c.slow, hosts[0])
		return nil
	}
	for _, host := range slices.Backward(hosts) {
		switch {
		case c.dead[host] && !c.partial:
			return nil
		case c.dead[host]:
		case c.aliased:
			ownNames = append(ownNames, "real-"+host)
		default:
			ownNames = append(ownNames, host+".site")
		}
	}
	return ownNames
}

func (c *cluster) isDead(hosts []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(hosts)), slices.Sorted(maps.Keys(c.dead)))
}

func TestLaunchersGrowWithTheDeadAndNotWithTheCluster(t *testing.T) {
	for _, c := range []struct {
		size    int
		dead    []int
		partial bool
		want    int
	}{
		{size: 16384, want: 8},
		{size: 8, dead: []int{3}, want: 9},
		{size: 64, dead: []int{3}, want: 17},
		{size: 16384, dead: []int{3}, want: 37},
		{size: 16384, dead: []int{3}, partial: true, want: 10},
		{size: 16384, dead: []int{3, 5000, 9000, 16383}, want: 124},
	} {
		hosts := newCluster(c.size, c.dead...)
		hosts.partial = c.partial
		dead, anyWorks := Ask(hosts.ask).Dead(t.Context(), hosts.hosts, false)
		if !hosts.isDead(dead) || !anyWorks || hosts.launchers != c.want {
			t.Errorf("%+v: %v are dead, after %d launchers", c, dead, hosts.launchers)
		}
	}
}

func drawCluster(t *rapid.T) *cluster {
	size := rapid.IntRange(2, 600).Draw(t, "size")
	// With at most half of the hosts dead, a sample cannot in practice miss all the live ones.
	someHosts := rapid.SliceOfN(rapid.IntRange(0, size-1), 0, size/2)
	c := newCluster(size, someHosts.Draw(t, "dead")...)
	c.partial = rapid.Bool().Draw(t, "partial")
	c.aliased = rapid.Bool().Draw(t, "aliased")
	return c
}

func TestJustTheDeadAreNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawCluster(t)
		c.slow[rapid.SampledFrom(c.hosts).Draw(t, "slow")] = true
		dead, anyWorks := Ask(c.ask).Dead(t.Context(), c.hosts, rapid.Bool().Draw(t, "anyWorks"))
		const rounds = 4
		most := parts + askedAtOnce + 1 + len(c.dead)*(rounds-1)*parts + len(c.dead)
		if !c.isDead(dead) || !anyWorks || c.launchers > most {
			t.Fatalf("%v are dead, after %d launchers", dead, c.launchers)
		}
	})
}

func TestACallEndsSoonIfNothingStartsAnywhere(t *testing.T) {
	c := newCluster(16384)
	for _, host := range c.hosts {
		c.dead[host] = true
	}
	dead, anyWorks := Ask(c.ask).Dead(t.Context(), c.hosts, false)
	if len(dead) != askedAtOnce || anyWorks || c.launchers != parts+2*askedAtOnce {
		t.Errorf("%d are dead, after %d launchers", len(dead), c.launchers)
	}
}

func TestACallThatIsCutShortNamesNobody(t *testing.T) {
	c := newCluster(100, 1)
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if dead, _ := Ask(c.ask).Dead(over, c.hosts, true); dead != nil || c.launchers != 0 {
		t.Errorf("%v are dead, after %d launchers", dead, c.launchers)
	}
}

func TestEachLiveHostGetsItsGivenName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawCluster(t)
		c.aliased = true
		want := map[string]string{}
		for _, host := range c.hosts {
			if !c.dead[host] {
				want["real-"+host] = host
			}
		}
		if got := Ask(c.ask).Names(t.Context(), c.hosts); !maps.Equal(got, want) {
			t.Fatal(got)
		}
	})
}

func TestNamingALargeClusterTakesFewLaunchers(t *testing.T) {
	c := newCluster(16384)
	c.aliased = true
	if names := Ask(c.ask).Names(t.Context(), c.hosts); len(names) != 16384 || c.launchers != 96 {
		t.Errorf("%d names, after %d launchers", len(names), c.launchers)
	}
}

func TestAHostThatDiesWhileItIsNamedGetsNoOthersName(t *testing.T) {
	c := newCluster(64)
	c.aliased = true
	c.partial = true
	dying := func(ctx context.Context, hosts []string) []string {
		ownNames := c.ask(ctx, hosts)
		if len(hosts) == 64/parts {
			return ownNames
		}
		return slices.DeleteFunc(ownNames, func(name string) bool { return name == "real-n5" })
	}
	names := Ask(dying).Names(t.Context(), c.hosts)
	for ownName, host := range names {
		if ownName != "real-"+host {
			t.Errorf("%s was taken for %s", ownName, host)
		}
	}
	if len(names) != 64-64/parts {
		t.Errorf("%d hosts were named", len(names))
	}
}

func TestNamesMatchWhateverTheirCaseAndDomain(t *testing.T) {
	given := []string{"A.site", "b", "c.rack1", "c.rack2", "10.0.0.1"}
	got := Match(given, []string{"a", "B.site.example", "c", "c.rack2.example", "d", "a.other", ""})
	want := map[string]string{"a": "A.site", "B.site.example": "b", "c.rack2.example": "c.rack2"}
	if !maps.Equal(got, want) {
		t.Error(got)
	}
}
