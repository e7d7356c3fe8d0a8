package mixture

// WithCacheBytes returns the options with another limit on the cache of rows.
func (o Options) WithCacheBytes(limit int64) Options {
	o.cacheBytes = limit
	return o
}
