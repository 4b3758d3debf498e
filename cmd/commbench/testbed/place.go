package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// A Place runs commands, either on one host or on the head of a lab.
type Place struct {
	// Dir is the commands' working folder. It is empty at first, and is removed when the test ends.
	Dir string
	// Env is added to the environment of the commands that start from now on, and Stdin is their input.
	Env   []string
	Stdin string

	t *testing.T
	// binary, unless empty, stands in place of the commbench that Main built.
	binary string
	// enter is the command that runs its arguments inside the place.
	enter []string
}

// privateNetwork sets up a new network namespace, and then runs its arguments.
// Launchers want an interface besides loopback. This one leads nowhere.
const privateNetwork = `set -e
ip link set lo up
ip link add name eth0 up type veth peer name end
ip link set end up
ip address add 10.89.0.1/24 dev eth0
exec "$@"`

// OneHost returns a place where each command gets a network namespace of its own. It needs no root.
func OneHost(t *testing.T) *Place {
	t.Helper()
	SkipIfShort(t)
	enter := []string{"unshare"}
	if os.Geteuid() != 0 {
		enter = append(enter, "--map-current-user", "--keep-caps")
	}
	enter = append(enter, "--net", "sh", "-c", privateNetwork, "sh")
	p := &Place{Dir: t.TempDir(), t: t, enter: enter}
	if p.command([]string{"true"}).Run() != nil {
		Missing(t, "a network namespace")
	}
	return p
}

func (p *Place) command(words []string) *exec.Cmd {
	all := slices.Concat(p.enter, words)
	command := exec.Command(all[0], all[1:]...)
	command.Dir = p.Dir
	command.Env = slices.Concat(os.Environ(), p.Env)
	return command
}

// Path returns the absolute path of a file in the working folder.
func (p *Place) Path(name string) string { return filepath.Join(p.Dir, name) }

// Write makes a file in the working folder, and returns its path. The file is executable, since some are scripts.
func (p *Place) Write(name, content string) string {
	p.t.Helper()
	if err := os.WriteFile(p.Path(name), []byte(content), 0o755); err != nil {
		p.t.Fatal(err)
	}
	return p.Path(name)
}

// Read returns the content of a file in the working folder. A file that is not there yet reads as empty.
func (p *Place) Read(name string) string {
	content, _ := os.ReadFile(p.Path(name))
	return string(content)
}

// Has reports whether the working folder has that file.
func (p *Place) Has(name string) bool { return exists(p.Path(name)) }

// Remove removes a file from the working folder, if it is there.
func (p *Place) Remove(name string) {
	p.t.Helper()
	if err := os.RemoveAll(p.Path(name)); err != nil {
		p.t.Fatal(err)
	}
}

// Compile builds a source file of the checkout into the working folder, and returns the path of the product.
func (p *Place) Compile(compiler, source string, flags ...string) string {
	p.t.Helper()
	product := p.Path(fmt.Sprint("built", time.Now().UnixNano()))
	args := append([]string{"-Wall", "-O1", "-o", product, Source(source)}, flags...)
	command := exec.Command(NeedProgram(p.t, compiler), args...)
	command.Dir = p.Dir
	if output, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("cannot compile %s: %v\n%s", source, err, output)
	}
	return product
}

// Tamper builds scripts/tamper.c, which plants faults in the ranks of a family.
// It returns the variable that preloads it, as NAME=VALUE.
func (p *Place) Tamper(family string) string {
	p.t.Helper()
	return "LD_PRELOAD=" + p.Compile("mpicc."+family, "scripts/tamper.c", "-Werror", "-shared", "-fPIC")
}
