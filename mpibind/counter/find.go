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
	if !filepath.IsAbs(path) || strings.ContainsAny(path, " :") {
		return false
	}
	proof := exec.Command("/bin/sh", "-c", Proof)
	proof.Env = []string{"counter=" + path}
	return proof.Run() == nil
}

// Cache returns the user's folder for the counter, or "" if there can be none.
func Cache() string {
	caches, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	folder := filepath.Join(caches, "commbench")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return ""
	}
	return folder
}

// Find returns a counter that has been shown to load. It looks beside the binary, in its package's lib folder and in
// the user's cache, and builds one if need be. A counter that does not load where it is, is copied to a temporary
// folder. Find calls makeTemporaryFolders only if it may need those.
func Find(makeTemporaryFolders func() []string) (string, error) {
	cache := Cache()
	built := alreadyBuilt(cache)
	for _, path := range built {
		if usable(path) {
			return path, nil
		}
	}

	folders := makeTemporaryFolders()
	if path := copyToUsable(built, folders); path != "" {
		return path, nil
	}

	path, err := buildInFirst(append([]string{cache}, folders...))
	if err != nil {
		return "", err
	}
	if usable(path) {
		return path, nil
	}
	if copied := copyToUsable([]string{path}, folders); copied != "" {
		return copied, nil
	}
	return "", fmt.Errorf("the counter cannot be preloaded from %s or from any temporary folder: "+
		"set TMPDIR to one that is not mounted noexec, and whose path has no space or colon", filepath.Dir(path))
}

// alreadyBuilt lists the counters of this release that exist, in the order in which they are preferred.
func alreadyBuilt(cache string) []string {
	binary, _ := os.Executable() // without it, the first two folders hold no usable counter
	beside := filepath.Dir(binary)
	folders := []string{beside, filepath.Join(beside, "../lib/commbench")}
	if cache != "" {
		folders = append(folders, cache)
	}

	name := Name()
	var paths []string
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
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

// copyToUsable copies counters to folders until one copy can be preloaded. It returns that copy's path, or "".
func copyToUsable(counters, folders []string) string {
	for _, original := range counters {
		content, err := os.ReadFile(original)
		if err != nil {
			continue
		}
		for _, folder := range folders {
			path := filepath.Join(folder, filepath.Base(original))
			if err := os.WriteFile(path, content, 0o700); err != nil {
				continue
			}
			if usable(path) {
				return path
			}
		}
	}
	return ""
}
