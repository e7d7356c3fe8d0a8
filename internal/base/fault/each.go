package fault

// Each returns the errors that errors.Join has joined in err, or else err alone.
func Each(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		if err != nil {
			all = []error{err}
		}
		return all
	}
	for _, inner := range joined.Unwrap() {
		all = append(all, Each(inner)...)
	}
	return all
}
