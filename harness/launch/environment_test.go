package launch

import (
	"testing"
)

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
