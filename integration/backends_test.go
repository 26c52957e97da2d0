package integration

// This file starts real file servers on loopback, in a temporary directory.

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A backend serves the directory "www" under dir, and returns its address.
type backend func(t *testing.T, dir string) string

var backends = map[string]backend{"FileServer": startFileServer, "nginx": startNginx, "Tomcat": startTomcat}

func assertNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// findProgram returns the path of a program, or skips the test.
func findProgram(t *testing.T, debianPackage string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed; Debian has it in %s", names[0], debianPackage)
	return ""
}

func findFreePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// startProcess runs a server until the test ends, and waits for it to listen.
func startProcess(t *testing.T, port int, program string, args ...string) string {
	t.Helper()
	var output strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() { <-exited })

	address, deadline := fmt.Sprintf("127.0.0.1:%d", port), time.After(2*time.Minute)
	for {
		select {
		case <-exited:
			t.Fatalf("%s exited:\n%s", program, &output)
		case <-deadline:
			t.Fatalf("%s did not listen before the timeout", program)
		case <-time.After(50 * time.Millisecond):
			if conn, err := net.Dial("tcp", address); err == nil {
				conn.Close()
				return address
			}
		}
	}
}

func startFileServer(t *testing.T, dir string) string {
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(dir, "www"))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func startNginx(t *testing.T, dir string) string { return startNginxServer(t, dir, "root www;") }

// startNginxServer starts nginx in dir, with the given directives in its server block.
func startNginxServer(t *testing.T, dir, directives string) string {
	nginx, port := findProgram(t, "nginx-light", "nginx", "/usr/sbin/nginx"), findFreePort(t)
	writeFile(t, filepath.Join(dir, "nginx.conf"), fmt.Sprintf(`
		daemon off; master_process off; pid nginx.pid; error_log stderr crit;
		events {}
		http {
			access_log off;
			client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
			server { listen 127.0.0.1:%d; %s }
		}`, port, directives))
	return startProcess(t, port, nginx, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
}

// startTomcat also maps a servlet of its own to the exact path /console.
func startTomcat(t *testing.T, dir string) string {
	const home = "/usr/share/tomcat10"
	findProgram(t, "tomcat10-common", home+"/bin/catalina.sh")
	java, port := findProgram(t, "default-jre-headless", "java"), findFreePort(t)
	writeFile(t, filepath.Join(dir, "conf/server.xml"), fmt.Sprintf(`
		<Server port="-1"><Service name="s">
			<Connector address="127.0.0.1" port="%d"/>
			<Engine name="e" defaultHost="localhost"><Host name="localhost" appBase="none" autoDeploy="false">
				<Context path="" docBase="%s/www"><JarScanner scanClassPath="false"/></Context>
			</Host></Engine>
		</Service></Server>`, port, dir))
	writeFile(t, filepath.Join(dir, "conf/web.xml"), `
		<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
			<servlet><servlet-name>files</servlet-name><servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class></servlet>
			<servlet><servlet-name>console</servlet-name><servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class></servlet>
			<servlet-mapping><servlet-name>console</servlet-name><url-pattern>/console</url-pattern></servlet-mapping>
			<servlet-mapping><servlet-name>files</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
		</web-app>`)
	return startProcess(t, port, java, "-cp", home+"/bin/bootstrap.jar:"+home+"/bin/tomcat-juli.jar:"+home+"/lib/*",
		"-Dcatalina.home="+home, "-Dcatalina.base="+dir, "-Djava.io.tmpdir="+dir, "org.apache.catalina.startup.Bootstrap", "start")
}
