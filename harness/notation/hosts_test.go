package notation

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCompressIsUndoneByExpand(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`(n|gpu-|r1n)[019]{0,3}(\.x)?`)
		hosts := rapid.SliceOfN(name, 1, 40).Draw(t, "hosts")
		list := Compress(hosts)
		got, err := Expand(list)
		slices.Sort(hosts)
		slices.Sort(got)
		if err != nil || !slices.Equal(got, slices.Compact(hosts)) {
			t.Fatalf("%s gave %v, %v", list, got, err)
		}
	})
}

func TestCompressJoinsNeighbours(t *testing.T) {
	got := Compress([]string{"n10", "n09", "login", "n08", "n12", "n09"})
	if got != "login,n[08-10,12]" {
		t.Error(got)
	}
}

func TestExpandTakesSeveralBrackets(t *testing.T) {
	got := fmt.Sprint(Expand("r[1-2]n[09-10].ib login"))
	if got != "[r1n09.ib r1n10.ib r2n09.ib r2n10.ib login] <nil>" {
		t.Error(got)
	}
}

func TestHostFilesAsPeopleWriteThem(t *testing.T) {
	want := []Host{{Name: "n1", Slots: 2}, {Name: "n2", Slots: 1}}
	for _, text := range []string{
		"n1:2\nn2\n",
		"n1 slots=2 max_slots=4\nn2 slots=1",
		"n1\nn1\nn2\n",
		"\ufeff# rack\r\n\r\n  N1 : 2 # first\r\nn2:1:ifhn=10.0.0.2\r\n",
		"n[1-2], n1",
		"n1\t2\rn2",
		"\xff\xfen\x001\x00:\x002\x00\n\x00n\x002\x00",
	} {
		hosts, err := ReadFile(saved(t, text), HostFile)
		if err != nil || !slices.Equal(hosts, want) {
			t.Errorf("%q: got %v, %v", text, hosts, err)
		}
	}
}

func TestHostFilesWithMoreThanSlots(t *testing.T) {
	for text, want := range map[string]string{
		"Me@node01 slots=2\nnode02:2 user=you":  "[{node01 2 Me} {node02 2 you}] <nil>",
		"node01:2 binding=user:0,6\nnode02:2\n": "[{node01 2 } {node02 2 }] <nil>",
	} {
		if got := fmt.Sprint(HostFile(text)); got != want {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestMistakesInHostFilesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"n1\nn2:0":                         "line 2",
		"n1\n\n-oProxyCommand=x":           "line 3",
		"# none":                           "no host",
		"n[1-999999]":                      "more than",
		"n[3-1]":                           "reversed",
		"fd00::1 slots=2\nfd00::2 slots=2": "IPv6",
		"-o@node01":                        "not a login name",
		"n1\x00":                           "not a text file",
	} {
		_, err := ReadFile(saved(t, text), HostFile)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// A name goes into a launcher's command, so it must be neither an option nor anything that a shell reads.
func FuzzHostFile(f *testing.F) {
	f.Add("a:2 slots=3\nn[01-03,7]x[1-2]")
	f.Fuzz(func(t *testing.T, text string) {
		hosts, _ := HostFile(text)
		for _, host := range hosts {
			if host.Slots < 1 || host.Name[0] == '-' || strings.ContainsAny(host.Name, " \n;$`'\"[") {
				t.Error(host)
			}
		}
	})
}

// With work that grew as the square of the hosts, this would take minutes.
func TestTheLargestListIsReadAndWritten(t *testing.T) {
	var lines strings.Builder
	for i := range MaxHosts {
		fmt.Fprintf(&lines, "rack%dnode%d slots=128\n", i/32, 2*(i%32))
	}
	hosts, err := HostFile(lines.String())
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Expand(Compress(Names(hosts))); len(again) != MaxHosts {
		t.Error(len(again), err)
	}
}
