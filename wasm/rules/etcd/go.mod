// An inert stand-in with just the names that Kubernetes refers to. Nothing calls them in the page.
module go.etcd.io/etcd/client/pkg/v3

go 1.26.0
