package accept

import "commbench/harness/accept/verdict"

func (w wording) describeCables(verdict.Finding) text { return text{} }
