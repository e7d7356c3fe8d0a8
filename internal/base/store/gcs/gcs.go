// Package gcs opens gs:// buckets for package store, with the deadlines, retries and checks of package guard.
//
// It is apart from store because Google's SDK is large. The public package of the same name links it.
package gcs

import (
	"context"
	"net/http"
	"net/url"
	"os"

	"cloud.google.com/go/storage"
	"gocloud.dev/blob"
	"gocloud.dev/blob/gcsblob"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/option"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/store/guard"
)

// scope is the one that every kind of credentials takes. What they may do is decided by their roles.
const scope = "https://www.googleapis.com/auth/cloud-platform"

func init() {
	blob.DefaultURLMux().RegisterBucket(store.GuardedGCS, opener{})
}

type opener struct{}

func (opener) OpenBucketURL(ctx context.Context, u *url.URL) (*blob.Bucket, error) {
	transport, err := authorized(ctx, guard.Retrier{Next: guard.Transport{Send: sendForStoredBytes}})
	if err != nil {
		return nil, err
	}
	// The transport does all the authorizing, so the SDK need not look for credentials again.
	client, err := storage.NewClient(ctx,
		option.WithHTTPClient(&http.Client{Transport: transport}), option.WithoutAuthentication())
	if err != nil {
		return nil, err
	}
	client.SetRetry(storage.WithPolicy(storage.RetryNever)) // the transport does that too
	return gcsblob.OpenBucket(ctx, nil, u.Host, &gcsblob.Options{Client: client})
}

// sendForStoredBytes asks for a range of an object as it is stored. If the object has the Content-Encoding gzip, GCS
// would otherwise ignore the range, and send all of it unpacked.
func sendForStoredBytes(request *http.Request) (*http.Response, error) {
	if request.Header.Get("Range") != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Accept-Encoding", "gzip")
	}
	return http.DefaultTransport.RoundTrip(request)
}

// authorized adds the machine's credentials to a transport. Without any, a public bucket can still be read.
func authorized(ctx context.Context, transport http.RoundTripper) (http.RoundTripper, error) {
	// An emulator takes none, and the search for them would end at Google's metadata server.
	if os.Getenv("STORAGE_EMULATOR_HOST") != "" {
		return transport, nil
	}

	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: transport}) // for the requests for tokens
	credentials, err := google.FindDefaultCredentials(ctx, scope)
	switch {
	case err == nil:
		return &oauth2.Transport{Source: credentials.TokenSource, Base: transport}, nil
	case os.Getenv("GOOGLE_APPLICATION_CREDENTIALS") != "":
		return nil, err
	}
	return transport, nil
}
