package launch

import (
	"strings"
	"testing"
)

func TestSecretsAreNotRecorded(t *testing.T) {
	for _, words := range [][]string{
		{"--env", "API_TOKEN=hush"}, {"--env=a:DB_PASSWORD=hush hush"}, {"./app", "--password", "hush"}, {"--counters-cmd", "snmpwalk -c hush switch"},
		{"--launcher-args", "-x SECRET=hush -v"}, {"--launcher-args", "-genv API_TOKEN hush"}, {"sh", "-c", "./app --password hush"}, {"https://me:hush@example.org/x"},
	} {
		if got := strings.Join(Redact(words), " "); strings.Contains(got, "hush") || !strings.Contains(got, "REDACTED") {
			t.Error(got)
		}
	}
}

func TestABatchScriptIsNoRank(t *testing.T) {
	t.Setenv("SLURM_PROCID", "0")
	if Placed() != nil {
		t.Error("a batch script was taken for a rank")
	}
	t.Setenv("PMI_RANK", "0")
	t.Setenv("PMI_SIZE", "4")
	t.Setenv("SLURM_PTY_PORT", "1")
	if Placed() != nil {
		t.Error("a shell under srun was taken for a rank")
	}
}
