package fault

// Each returns the errors that errors.Join has joined in err, at any depth. For any other error it returns that error
// alone, and for nil it returns none.
func Each(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}

	var all []error
	for _, inner := range joined.Unwrap() {
		all = append(all, Each(inner)...)
	}
	return all
}
