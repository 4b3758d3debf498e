package tune

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"commbench/harness/tune/dialect"
	"commbench/harness/tune/race"
	"commbench/results"
	"commbench/results/contests"
)

// ScriptName is the file that a job script reads.
const ScriptName = "env.sh"

// A Folder is where the settings go. The rules on trial are kept in it too, since every host must be able to read them.
type Folder struct {
	dialect dialect.Dialect
	// path is absolute. made says that it was not there before.
	path string
	made bool
	// scratch holds a folder for each trial.
	scratch string
	trials  int
}

// OpenFolder makes a folder ready, and refuses one whose files would be replaced, unless that is allowed.
// Without a path, it only keeps the rules on trial, in the current folder.
func OpenFolder(path string, d dialect.Dialect, mayReplace bool) (*Folder, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(absolute, "\n,:") {
		return nil, fmt.Errorf("the path %q has a comma, a colon or a line break, "+
			"at which launchers would cut it. Give --settings another folder", absolute)
	}
	for _, name := range append([]string{ScriptName}, d.Files()...) {
		if _, err := os.Lstat(filepath.Join(absolute, name)); err == nil && path != "" && !mayReplace {
			return nil, fmt.Errorf("%s exists already. Name another folder, or add --force to replace its settings",
				filepath.Join(path, name))
		}
	}
	_, err = os.Stat(absolute)
	f := &Folder{dialect: d, path: absolute, made: errors.Is(err, fs.ErrNotExist)}
	if err := os.MkdirAll(absolute, 0o777); err != nil {
		return nil, fmt.Errorf("--settings: %w", err)
	}
	f.scratch, err = os.MkdirTemp(absolute, ".commbench-tune-")
	if err != nil {
		return nil, fmt.Errorf("give --settings a folder that you can write to: %w", err)
	}
	return f, nil
}

// Close removes the rules that were on trial, and a new folder that nothing was written to.
func (f *Folder) Close() {
	_ = os.RemoveAll(f.scratch)
	if f.made {
		_ = os.Remove(f.path)
	}
}

// Stage writes the files of a trial. It returns the variables that put its rules into effect, and the files that
// the ranks must be able to read. Each trial has new paths, since a network file system may serve old content.
func (f *Folder) Stage(rules []contests.Rule) (variables, reads []string, _ error) {
	// The default needs no file, but it is the launch that shows whether the hosts can read any.
	if len(rules) == 0 && f.dialect.Files() != nil {
		return nil, []string{f.scratch}, nil
	}
	f.trials++
	folder := filepath.Join(f.scratch, strconv.Itoa(f.trials))
	settings := f.dialect.Settings(rules, folder)
	err := os.Mkdir(folder, 0o777)
	for name, content := range settings.Files {
		reads = append(reads, filepath.Join(folder, name))
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666))
	}
	return settings.Variables, reads, err
}

// Write puts the settings that a run has confirmed into the folder. Each file appears whole, and the script last.
func (f *Folder) Write(run *results.Run, library results.Library) error {
	rules := race.RulesOf(race.Final(run))
	settings := f.dialect.Settings(rules, f.path)
	for _, name := range slices.Sorted(maps.Keys(settings.Files)) {
		if err := f.put(name, settings.Files[name]); err != nil {
			return err
		}
	}
	return f.put(ScriptName, script(run.Header.Tuning, rules, settings, library))
}

func (f *Folder) put(name, content string) error {
	draft := filepath.Join(f.scratch, name)
	if err := os.WriteFile(draft, []byte(content), 0o666); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(f.path, name))
}

func script(tuning *contests.Tuning, rules []contests.Rule, settings dialect.Settings, library results.Library) string {
	lines := []string{
		"# Settings that commbench tune found for " + strings.Join(strings.Fields(library.String()), " "),
		"# Read this file with the shell's . command, before mpiexec or srun.",
	}
	if len(rules) == 0 {
		lines = append(lines, "# Nothing was shown to beat the library's defaults, so it sets nothing.")
	}
	for _, rule := range rules {
		lines = append(lines, "#   "+describeRule(rule))
	}
	for _, caution := range cautions(tuning, rules) {
		lines = append(lines, "# "+caution)
	}
	for _, variable := range settings.Variables {
		name, value, _ := strings.Cut(variable, "=")
		lines = append(lines, "export "+name+"="+shellquote.Join(value))
	}
	return strings.Join(lines, "\n") + "\n"
}
