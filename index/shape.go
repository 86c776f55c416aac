package index

// IsList reports whether one of c's Fields holds several values.
func (c Collection) IsList(name string) bool {
	switch c {
	case Authors:
		return isList(authorSchema, name)
	case Contracts:
		return isList(contractSchema, name)
	default:
		return isList(titleSchema, name)
	}
}

func isList[R any](s schema[R], name string) bool {
	in, named := s.byName[name]
	if !named {
		return true // a family
	}
	_, list := in(new(R)).(*[]string)
	return list
}
