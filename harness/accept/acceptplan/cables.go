package acceptplan

func (s *stepper) testCables() bool { return true }
