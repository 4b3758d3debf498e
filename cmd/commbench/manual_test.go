package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"commbench/cmd/commbench/testbed"
	"commbench/harness/fabric/fabrictest"
	"commbench/kernels/catalog"
)

var (
	// An example is a command in a block of code, or alone in the last cell of a table's row.
	exampleInBlock = regexp.MustCompile(`(?m)^(?: {2,}|\$ )((?:(?:mpiexec|srun) .*)?commbench .*)$`)
	exampleInTable = regexp.MustCompile("(?m)\\? \\| `(commbench [^`]*)` \\|$")
	specInBlock    = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	hostRange      = regexp.MustCompile(`node\[01-\d+\]`)
	soakDuration   = regexp.MustCompile(`--duration \w+`)
	kernelCommand  = regexp.MustCompile(`commbench (?:compare )?([a-z-]+)[a-z,-]*`)
	// The lab has no RDMA, and TestSlurm covers Slurm.
	needsOtherCluster = regexp.MustCompile(`\bsrun\b`)
	// Whether these pass depends on how fast the lab is.
	hasOwnLimits = regexp.MustCompile(`--(min-bandwidth|spec|baseline|fail-if-slower)`)
)

// manualPages returns the text of the README and of each page of the manual, by file name.
func manualPages(t *testing.T) map[string]string {
	paths, err := filepath.Glob(testbed.Source("docs/*.md"))
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, testbed.Source("README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Base(path)] = string(text)
	}
	return pages
}

func examplesIn(text string) (examples []string) {
	for _, pattern := range []*regexp.Regexp{exampleInBlock, exampleInTable} {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			examples = append(examples, match[1])
		}
	}
	return examples
}

func examplesInHelp(command *cobra.Command) []string {
	examples := examplesIn(command.Example)
	for _, below := range command.Commands() {
		examples = append(examples, examplesInHelp(below)...)
	}
	return examples
}

// argumentsOf returns what an example gives to commbench, without its comment and its redirection.
func argumentsOf(t *testing.T, example string) []string {
	example, _, _ = strings.Cut(example, " #")
	example, _, _ = strings.Cut(example, " >")
	words, err := shellquote.Split(example)
	if err != nil {
		t.Fatalf("%s: %v", example, err)
	}
	return words[slices.Index(words, "commbench")+1:]
}

// This also covers the examples that cannot run in the lab.
func TestEveryExampleHasRealCommandsAndFlags(t *testing.T) {
	examples := examplesInHelp(rootCommand())
	for _, text := range manualPages(t) {
		examples = append(examples, examplesIn(text)...)
	}
	if len(examples) < 60 {
		t.Fatalf("only %d examples were found", len(examples))
	}
	// Some flags read their file as they are parsed. Saved results are left out, and so may be missing.
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"hosts": "node01\nnode02\n", "contract.yaml": "mtu: 9000\n"} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, example := range examples {
		command, flags, err := rootCommand().Find(argumentsOf(t, example))
		if err == nil {
			command.InitDefaultVersionFlag()
			err = command.ParseFlags(flags)
		}
		if err != nil && !strings.Contains(err.Error(), "no such file") {
			t.Errorf("%s: %v", example, err)
		}
	}
}

// Each page's examples run in their order, in one folder, so a later one can read what an earlier one saved.
func TestTheManualsExamplesRun(t *testing.T) {
	testbed.SkipIfShort(t)
	for name, text := range manualPages(t) {
		examples := slices.DeleteFunc(examplesIn(text), needsOtherCluster.MatchString)
		if len(examples) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			lab := testbed.NewLab(t, "4 100mbit")
			provideReadersFiles(t, lab, text)
			for _, example := range examples {
				began := time.Now()
				runExample(t, lab, example)
				t.Logf("%4.1f s: %s", time.Since(began).Seconds(), example)
			}
		})
	}
}

// provideReadersFiles makes the files that a page takes its reader to have.
func provideReadersFiles(t *testing.T, lab *testbed.Lab, page string) {
	if strings.Contains(page, "topology.txt") {
		topology, routes := fabrictest.Files(t, fabrictest.Shape{Leaves: 2, Spines: 1, HostsPerLeaf: 2})
		lab.Run(0, "cp", topology, "topology.txt")
		lab.Run(0, "cp", routes, "routes.txt")
	}
	for _, spec := range specInBlock.FindAllStringSubmatch(page, -1) {
		lab.Write("contract.yaml", spec[1])
	}
	lab.Write("osu_latency.out", "# OSU MPI Latency Test v7.5\n# Size Avg Latency(us)\n8 0.22\n")
	// Under compare, ./app is run on libraries of MPICH's ABI. Elsewhere the system's mpiexec starts it.
	compiler := "mpicc"
	if strings.Contains(page, "app.ompi") {
		compiler = "mpicc.mpich"
	}
	lab.Shell(0, "mkdir runs && ln -s ../run.jsonl runs/first.jsonl")
	lab.Run(0, "mv", lab.Compile(compiler, ringSource), "app")
	lab.Run(0, "mv", lab.Compile("mpicc.openmpi", ringSource), "app.ompi")
}

// runExample runs an example with the lab's hosts and libraries, on a scale that two cores can take.
func runExample(t *testing.T, lab *testbed.Lab, example string) {
	line := strings.NewReplacer(
		"/opt/sock", testbed.NeedCached(t, "sock"),
		"/opt/nemesis", testbed.NeedCached(t, "nemesis"),
		"--mpi intel", "--mpi "+testbed.NeedCached(t, "intel"),
		"commbench accept --hosts", "commbench accept --quick --hosts",
		"commbench suite --hosts", "commbench suite --only pingpong,bcast --sizes 8 --hosts",
		"--focus node05", "--focus node03",
		"64K,4M", "64K,256K",
		"--reps 100 ", "--reps 10 ",
		"--launches 10 ", "--launches 6 ",
		"commbench allpairs --hosts node[01-16]", "commbench allpairs --sizes 8,64K --hosts node[01-16]",
		"-n 8", "-n 2",
		"-n 24", "-n 4",
		"--ranks 4,8", "--ranks 2,4",
		"commbench compare allreduce", "commbench compare allreduce --launches 2",
		"commbench compare pingpong", "commbench compare pingpong --launches 2",
	).Replace(example)
	line = withTwoSizes(soakDuration.ReplaceAllString(line, "--duration 2s"))

	if !hasOwnLimits.MatchString(line) {
		lab.Shell(0, hostRange.ReplaceAllString(line, "node[01-04]"))
		return
	}
	// Any verdict will do, so the fewest hosts do too.
	run := lab.Shell(testbed.AnyCode, hostRange.ReplaceAllString(line, "node[01-02]"))
	if !slices.Contains([]int{0, 1, 3}, run.ExitCode()) {
		t.Errorf("got the exit code %d\n%s", run.ExitCode(), run)
	}
	run.Says("Verdict:")
}

// withTwoSizes shortens an example that would sweep a kernel's default sizes, which other tests do.
func withTwoSizes(line string) string {
	match := kernelCommand.FindStringSubmatch(line)
	if match == nil || strings.Contains(line, "--sizes") {
		return line
	}
	if kernel := catalog.Find(match[1]); kernel == nil || !strings.Contains(kernel.Sizes, "..") {
		return line
	}
	return strings.Replace(line, match[0], match[0]+" --sizes 8,64K", 1)
}
