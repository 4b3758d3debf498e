package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"commbench/results/report"
)

// These tests run the built binary as users do, on real MPI libraries, and always inside a network namespace.
var binary, scratch, checkout string

func TestMain(m *testing.M) {
	scratch, _ = os.MkdirTemp("", "commbench-test.")
	checkout, _ = filepath.Abs("../..")
	binary = filepath.Join(scratch, "bin", "commbench")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, output)
		os.Exit(1)
	}
	for name, value := range map[string]string{
		"COMMBENCH_CACHE": cache(), "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_rmaps_base_oversubscribe": "1",
		"PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe", "COMMBENCH_MPI": "", "PATH": os.Getenv("PATH") + ":/usr/sbin:/sbin",
	} {
		_ = os.Setenv(name, value)
	}
	code := m.Run()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

func cache() string {
	if folder := os.Getenv("COMMBENCH_CACHE"); folder != "" {
		return folder
	}
	folder, _ := os.UserCacheDir()
	return filepath.Join(folder, "commbench-dev")
}

// lacking skips a test, except in CI, where everything must be there.
func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("COMMBENCH_CI") != "" {
		t.Fatal("missing: " + what)
	}
	t.Skip("skipped for want of " + what)
}

// need returns the path of a program, or of a file under the cache if it starts with "cache/".
func need(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if rest, cached := strings.CutPrefix(name, "cache/"); cached {
		path = filepath.Join(cache(), rest)
		_, err = os.Stat(path)
	}
	if err != nil {
		lacking(t, name+" (scripts/install-test-deps installs it)")
	}
	return path
}

// A place runs commands: in a namespace of their own, or on the head of a lab.
type place struct {
	*testing.T
	prefix, env []string
	dir, stdin  string
}

func oneHost(t *testing.T) *place {
	// Launchers want an interface besides loopback. This one leads nowhere.
	const network = `ip link set lo up && ip link add name eth0 up type veth peer name end && ip link set end up && ip address add 10.89.0.1/24 dev eth0 && exec "$@"`
	p := &place{T: t, dir: t.TempDir(), prefix: []string{"unshare", "--net", "sh", "-c", network, "sh"}}
	if os.Geteuid() != 0 {
		p.prefix = slices.Insert(p.prefix, 1, "--map-current-user", "--keep-caps")
	}
	if exec.Command(p.prefix[0], append(p.prefix[1:], "true")...).Run() != nil {
		lacking(t, "a network namespace")
	}
	return p
}

// newLab brings up a cluster with the arguments of "vcluster up".
func newLab(t *testing.T, up ...string) *place {
	if os.Geteuid() != 0 {
		lacking(t, "root, which the lab needs")
	}
	need(t, "nft")
	need(t, "mpiexec.openmpi")
	p := &place{T: t, dir: t.TempDir(), prefix: []string{filepath.Join(checkout, "scripts/vcluster"), "run"}, env: []string{fmt.Sprint("VCLUSTER=test", os.Getpid())}}
	t.Cleanup(func() { p.lab("down") })
	p.lab(append([]string{"up"}, up...)...)
	return p
}

func (p *place) lab(args ...string) string {
	p.Helper()
	command := exec.Command(p.prefix[0], args...)
	command.Env, command.WaitDelay = append(os.Environ(), p.env...), time.Second
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 0 {
		p.Fatalf("vcluster %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (p *place) write(name, content string) string {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		p.Fatal(err)
	}
	return path
}

func (p *place) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(content)
}

type lockedBuffer struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (b *lockedBuffer) Write(text []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(text)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

// A process is a command that a test started. Its mark is in the environment of all that it starts on this host.
type process struct {
	*place
	command        *exec.Cmd
	stdout, stderr lockedBuffer
	mark           string
}

func (p *place) start(words ...string) *process {
	p.Helper()
	if words[0] == "commbench" {
		words = append([]string{binary}, words[1:]...)
	}
	all := slices.Concat(p.prefix, words)
	r := &process{place: p, command: exec.Command(all[0], all[1:]...), mark: fmt.Sprint("TEST_MARK=", time.Now().UnixNano())}
	r.command.Dir, r.command.Env = p.dir, slices.Concat(os.Environ(), p.env, []string{r.mark})
	r.command.Stdin, r.command.Stdout, r.command.Stderr = strings.NewReader(p.stdin), &r.stdout, &r.stderr
	r.command.WaitDelay, r.command.SysProcAttr = time.Second, &syscall.SysProcAttr{Setsid: true}
	if err := r.command.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() {
		for _, pid := range r.descendants("") {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return r
}

// descendants lists the marked processes that also have that variable.
func (r *process) descendants(variable string) (pids []int) {
	all, _ := procfs.AllProcs()
	for _, candidate := range all {
		if env, _ := candidate.Environ(); slices.Contains(env, r.mark) && (variable == "" || slices.Contains(env, variable) && slices.Contains(env, "COMMBENCH_PREPARED=1")) {
			pids = append(pids, candidate.PID)
		}
	}
	return pids
}

// until waits for something that the process brings about.
func (r *process) until(done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("waited in vain\n%s", r)
		}
	}
}

func (r *process) String() string {
	return fmt.Sprintf("%q\nstdout:\n%.4000s\nstderr:\n%.4000s", r.command.Args[len(r.prefix):], &r.stdout, &r.stderr)
}

// wait checks the exit code, unless that is given as negative.
func (r *process) wait(code int) *process {
	r.Helper()
	limit := time.AfterFunc(4*time.Minute, func() { _ = r.command.Process.Kill() })
	defer limit.Stop()
	if _ = r.command.Wait(); code >= 0 && r.command.ProcessState.ExitCode() != code {
		r.Fatalf("%s, and wanted %d\n%s", r.command.ProcessState, code, r)
	}
	return r
}

// run splits its first argument into words, and takes the others as they are.
func (p *place) run(code int, line string, more ...string) *process {
	p.Helper()
	return p.start(append(strings.Fields(line), more...)...).wait(code)
}

func (r *process) says(phrases ...string) *process {
	r.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(r.stdout.String()+r.stderr.String(), phrase) {
			r.Errorf("it does not say %q\n%s", phrase, r)
		}
	}
	return r
}

func (r *process) avoids(phrases ...string) {
	r.Helper()
	for _, phrase := range phrases {
		if strings.Contains(r.stdout.String()+r.stderr.String(), phrase) {
			r.Errorf("it says %q\n%s", phrase, r)
		}
	}
}

func (r *process) leftNothing() {
	r.Helper()
	if pids := r.descendants(""); pids != nil {
		r.Errorf("processes %v were left behind\n%s", pids, r)
	}
}

type row map[string]string

func (r row) number(column string) float64 {
	value, _ := strconv.ParseFloat(r[column], 64)
	return value
}

func (r *process) rows() (rows []row) {
	r.Helper()
	lines, err := csv.NewReader(strings.NewReader(r.stdout.String())).ReadAll()
	if err != nil || len(lines) == 0 {
		r.Fatalf("no CSV: %v\n%s", err, r)
	}
	for _, line := range lines[1:] {
		rows = append(rows, row{})
		for i, cell := range line {
			rows[len(rows)-1][lines[0][i]] = cell
		}
	}
	return rows
}

// has checks the CSV's rows: each one's cells in those columns, joined by commas, and the rows by spaces.
func (r *process) has(columns, want string) *process {
	r.Helper()
	var got []string
	for _, row := range r.rows() {
		var cells []string
		for name := range strings.SplitSeq(columns, ",") {
			cells = append(cells, row[name])
		}
		got = append(got, strings.Join(cells, ","))
	}
	if strings.Join(got, " ") != want {
		r.Errorf("%s:\n got %s\nwant %s\n%s", columns, strings.Join(got, " "), want, r)
	}
	return r
}

func (r *process) report() (report report.Report) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.stdout.String()), &report); err != nil {
		r.Fatalf("no JSON: %v\n%s", err, r)
	}
	return report
}

// fails checks the findings that fail, as KIND:CULPRITS?SUSPECTS. Those that read the same count once.
func (r *process) fails(want ...string) *process {
	r.Helper()
	var got []string
	for _, f := range r.report().Findings {
		if f.Severity == report.SeverityFail {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s:%s?%s", f.Kind, strings.Join(f.Hosts, ","), strings.Join(f.Suspects, ",")), "?"))
		}
	}
	if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
		r.Errorf("got %v, want %v\n%.3000s", got, want, r)
	}
	return r
}

func (r *process) kinds() (kinds []report.FindingKind) {
	for _, f := range r.report().Findings {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

// compile builds a file of the checkout with a compiler and its flags, and returns the product's path.
func (p *place) compile(compiler, source string, flags ...string) string {
	p.Helper()
	product := filepath.Join(p.dir, fmt.Sprint("built", time.Now().UnixNano()))
	command := exec.Command(need(p.T, compiler), slices.Concat([]string{"-Wall", "-O1", "-o", product, filepath.Join(checkout, source)}, flags)...)
	command.Dir = p.dir
	if output, err := command.CombinedOutput(); err != nil {
		p.Fatalf("%v\n%s", err, output)
	}
	return product
}

// tamper returns the setting that preloads the fault planter into MPICH's ranks.
func (p *place) tamper() string {
	return "LD_PRELOAD=" + p.compile("mpicc.mpich", "scripts/tamper.c", "-Werror", "-shared", "-fPIC")
}
