package counter

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Proof is a shell command that succeeds only if the counter at $counter can be preloaded.
const Proof = `COMMBENCH_PROVE=1 LD_PRELOAD=$counter /bin/sh -c 'exit 1' >/dev/null 2>&1 </dev/null`

// usable reports whether the file at a path can be preloaded. It cannot be if it is damaged, if its file system
// is mounted noexec, or if the path holds a character that divides LD_PRELOAD.
func usable(path string) bool {
	proof := exec.Command("/bin/sh", "-c", Proof)
	proof.Env = []string{"counter=" + path}
	return filepath.IsAbs(path) && !strings.ContainsAny(path, " :") && proof.Run() == nil
}

// Cache returns the user's folder for the counter, or "" if there can be none.
func Cache() string {
	folder, err := os.UserCacheDir()
	folder = filepath.Join(folder, "commbench")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return ""
	}
	return folder
}

// Find returns a counter that has been shown to load: one beside the binary, in its package's lib folder or in the
// user's cache, where it builds one if need be. If none loads where it is, it is copied to a folder from scratch.
func Find(scratch func() []string) (string, error) {
	binary, _ := os.Executable()
	cache := Cache()
	var built []string
	for _, folder := range []string{filepath.Dir(binary), filepath.Join(binary, "../../lib/commbench"), cache} {
		path := filepath.Join(folder, Name())
		if _, err := os.Stat(path); err != nil || folder == "" {
			continue
		}
		if usable(path) {
			return path, nil
		}
		built = append(built, path)
	}
	folders := scratch()
	if path := copyUsable(built, folders); path != "" {
		return path, nil
	}
	path, err := buildInFirst(append([]string{cache}, folders...))
	if err != nil || usable(path) {
		return path, err
	}
	if path := copyUsable([]string{path}, folders); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("the counter cannot be preloaded from %s or from any temporary folder: "+
		"set TMPDIR to one that is not mounted noexec, and whose path has no space or colon", filepath.Dir(path))
}

// buildInFirst builds the counter in the first folder that can be written to.
func buildInFirst(folders []string) (string, error) {
	for _, folder := range folders {
		if folder == "" {
			continue
		}
		path, err := Build(folder)
		if err == nil || errors.Is(err, errCompiler) {
			return path, err
		}
	}
	return "", errors.New("there is no folder to build the counter in: set TMPDIR to one that you may write to")
}

func copyUsable(files, folders []string) string {
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			continue
		}
		for _, folder := range folders {
			path := filepath.Join(folder, Name())
			if os.WriteFile(path, content, 0o700) == nil && usable(path) {
				return path
			}
		}
	}
	return ""
}
