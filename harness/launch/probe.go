package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"commbench/results"
)

// ProbeCommand is the hidden command that loads a library and describes it.
const ProbeCommand = "__probe"

// probeTimeout is long enough to load a large library from a slow network file system.
const probeTimeout = 20 * time.Second

// Probe describes a side's library. It loads the library in a child process, where a crash does no harm.
func (s *Side) Probe(ctx context.Context) (results.Library, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	probe := exec.CommandContext(ctx, thisBinary, ProbeCommand, s.Install.Library)
	probe.Env = append(os.Environ(), s.rankVariables()...)
	var stderr strings.Builder
	probe.Stderr = &stderr

	var library results.Library
	description, err := probe.Output()
	if err != nil {
		return library, fmt.Errorf("%s does not load (%w): %s",
			s.Install.Library, err, strings.TrimSpace(stderr.String()))
	}
	err = json.Unmarshal(description, &library)
	return library, err
}
