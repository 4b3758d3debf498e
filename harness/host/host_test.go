package host

import (
	"maps"
	"os"
	"testing"
	"testing/fstest"

	"commbench/results"
)

func tree(t *testing.T, files map[string]string) Root {
	root := t.TempDir()
	contents := fstest.MapFS{}
	for name, content := range files {
		contents[name] = &fstest.MapFile{Data: []byte(content + "\n")}
	}
	if err := os.CopyFS(root, contents); err != nil {
		t.Fatal(err)
	}
	return Root(root)
}

func TestMemoryUnderCgroups(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		1024000: {
			"proc/self/cgroup":             "0::/job",
			"sys/fs/cgroup/job/memory.max": "max",
		},
		700: {
			"proc/self/cgroup":                 "0::/job/step",
			"sys/fs/cgroup/job/memory.max":     "1000",
			"sys/fs/cgroup/job/memory.current": "400",
			"sys/fs/cgroup/job/memory.stat":    "anon 300\ninactive_file 100",
		},
		600: {
			"proc/self/cgroup": "4:memory:/job",
			"sys/fs/cgroup/memory/job/memory.limit_in_bytes": "1000",
			"sys/fs/cgroup/memory/job/memory.usage_in_bytes": "400",
		},
		500: {
			"proc/self/cgroup":         "3:cpu:/job\n0::/job",
			"sys/fs/cgroup/memory.max": "500",
		},
	} {
		files["proc/meminfo"] = "MemAvailable: 1000 kB"
		if got := tree(t, files).Memory(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestPairsTakesTheUsualForms(t *testing.T) {
	got := Pairs("# drops 1\nport 7 drops: 12\na=3\nb,4\r\n5\nc many\n")
	if !maps.Equal(got, results.Counters{"port 7 drops": 12, "a": 3, "b": 4}) {
		t.Error(got)
	}
}
