// Package apiserver starts a real, throw-away kube-apiserver on loopback, for recording and for tests.
package apiserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/kindscope/kindscope/internal/command/kubeclient"
)

// The contexts of the kubeconfig. Guest may read discovery and nothing else.
const (
	Admin = "admin"
	Guest = "guest"
)

// Server is a running server.
type Server struct {
	Kubeconfig string
	folder     string
	processes  []*exec.Cmd
}

// Start runs the etcd and kube-apiserver that are in a folder, and waits until they are ready.
func Start(ctx context.Context, programs string) (server *Server, err error) {
	s := &Server{}
	if s.folder, err = os.MkdirTemp("", "apiserver"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	address, etcd, peer := "https://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2]
	if err := s.writeCredentials(address); err != nil {
		return nil, err
	}
	err = errors.Join(
		s.run(programs, "etcd", "--data-dir="+s.path("etcd"), "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
			"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer),
		s.run(programs, "kube-apiserver", "--etcd-servers="+etcd, "--cert-dir="+s.path("certs"), "--secure-port="+ports[0],
			"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
			"--token-auth-file="+s.path("tokens.csv"), "--authorization-mode=RBAC", "--allow-privileged", "--service-account-issuer="+address,
			"--service-account-key-file="+s.path("key.pem"), "--service-account-signing-key-file="+s.path("key.pem")),
	)
	if err == nil {
		err = s.await(ctx)
	}
	return s, err
}

func (s *Server) path(name string) string { return filepath.Join(s.folder, name) }

func freePorts(count int) (ports []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

func (s *Server) writeCredentials(address string) error {
	config := api.NewConfig()
	config.CurrentContext, config.Clusters["local"] = Admin, &api.Cluster{Server: address, InsecureSkipTLSVerify: true}
	tokens := ""
	for user, group := range map[string]string{Admin: "system:masters", Guest: "guests"} {
		config.AuthInfos[user], config.Contexts[user] = &api.AuthInfo{Token: rand.Text()}, &api.Context{Cluster: "local", AuthInfo: user}
		tokens += fmt.Sprintf("%s,%s,%s,%s\n", config.AuthInfos[user].Token, user, user, group)
	}
	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	s.Kubeconfig = s.path("kubeconfig")
	return errors.Join(err, os.WriteFile(s.path("key.pem"), key, 0o600), os.WriteFile(s.path("tokens.csv"), []byte(tokens), 0o600), clientcmd.WriteToFile(*config, s.Kubeconfig))
}

func (s *Server) run(programs, name string, arguments ...string) error {
	log, err := os.Create(s.path(name + ".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	process := exec.Command(filepath.Join(programs, name), arguments...)
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return err
	}
	s.processes = append(s.processes, process)
	return nil
}

func (s *Server) await(ctx context.Context) error {
	config, err := kubeclient.Config(s.Kubeconfig, Admin)
	if err != nil {
		return err
	}
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
		ask := func(path string) error { return client.RESTClient().Get().AbsPath(path).Do(ctx).Error() }
		if err = errors.Join(ask("/readyz"), ask("/api/v1/namespaces/default")); err == nil {
			return nil
		}
	}
	log, _ := os.ReadFile(s.path("kube-apiserver.log"))
	return fmt.Errorf("the API server didn't come up: %w\n%s", err, log[max(len(log)-2000, 0):])
}

// Stop ends the processes that Start began, and removes their files.
func (s *Server) Stop() {
	for _, process := range s.processes {
		// It may have ended by itself, and its status is of no interest.
		_ = process.Process.Kill()
		_ = process.Wait()
	}
	_ = os.RemoveAll(s.folder)
}
