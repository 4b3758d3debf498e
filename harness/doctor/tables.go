package doctor

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"commbench/harness/launch"
	"commbench/mpibind/locate"
	"commbench/results/report"
)

// libraryTable lists the libraries that were found, and the chosen one, which may be none of them or empty.
func libraryTable(ctx context.Context, installs []locate.Install, chosen locate.Install) report.Table {
	isChosen := func(install locate.Install) bool { return install.Library == chosen.Library }
	if chosen.Library != "" && !slices.ContainsFunc(installs, isChosen) {
		installs = append(installs, chosen)
	}
	var rows []report.Row
	for _, install := range installs {
		used := ""
		if isChosen(install) {
			used = "yes"
		}
		version := versionOf(ctx, install)
		launcher := cmp.Or(install.Launcher, "none")
		rows = append(rows, report.Row{used, version, string(install.ABI), install.Library, launcher, install.Origin})
	}
	return report.NewTable([]string{"used", "version", "abi", "library", "launcher", "found by"}, rows)
}

// versionOf loads a library, and returns its version or else why it does not load.
func versionOf(ctx context.Context, install locate.Install) string {
	side := launch.Side{Install: install}
	library, err := side.Probe(ctx)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(library.Version + " " + library.Device)
}

func launcherTable() report.Table {
	var rows []report.Row
	for _, name := range locate.LauncherNames {
		if path, err := exec.LookPath(name); err == nil {
			rows = append(rows, report.Row{path, string(locate.KindOf(path))})
		}
	}
	return report.NewTable([]string{"launcher", "kind"}, rows)
}
