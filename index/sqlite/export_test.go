package sqlite

// MovePIDsEvery lets a small index have pids in both of their tables.
func (s *Store) MovePIDsEvery(titles int) { s.recentPIDs = titles }
