package verdict

func (j *judge) judgeCables() { j.skip(CheckCables) }
