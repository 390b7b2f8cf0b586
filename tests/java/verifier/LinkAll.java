import java.io.IOException;
import java.lang.module.ModuleReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Usage: LinkAll (MODULE | JAR)...
 *
 * <p>Links every class, and prints those that fail. For a jar it also prints which of the jar's classes each one made
 * the VM load. Two VMs must print the same.
 */
public final class LinkAll {
  private LinkAll() {}

  static final class Watcher extends URLClassLoader {
    final Set<String> found = new TreeSet<>();

    Watcher(Path jar) throws IOException {
      super(new URL[] {jar.toUri().toURL()}, getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      found.add(name);
      return super.findClass(name);
    }
  }

  static List<String> classNames(Stream<String> files) {
    return files.filter(file -> file.endsWith(".class") && !file.contains("-"))
        .map(file -> file.substring(0, file.length() - ".class".length()).replace('/', '.')).sorted().toList();
  }

  static void link(String name, ClassLoader loader) {
    try {
      Class.forName(name, false, loader).getDeclaredFields();
    } catch (ClassNotFoundException | LinkageError | SecurityException e) {
      System.out.println(name + ": " + (e instanceof VerifyError ? e : e.getClass().getName()));
    }
  }

  static int linkJar(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile()); Watcher loader = new Watcher(jar)) {
      List<String> names = classNames(zip.stream().map(ZipEntry::getName));
      for (String name : names) {
        link(name, loader);
        loader.found.remove(name);
        if (!loader.found.isEmpty()) System.out.println(name + " loads " + loader.found);
        loader.found.clear();
      }
      return names.size();
    }
  }

  static int linkModule(String module) throws IOException {
    try (ModuleReader reader = ModuleLayer.boot().configuration().findModule(module).orElseThrow().reference().open()) {
      List<String> names = classNames(reader.list());
      for (String name : names) link(name, ModuleLayer.boot().findLoader(module));
      return names.size();
    }
  }

  public static void main(String[] args) throws IOException {
    for (String source : args)
      System.out.println(source + ": " + (source.endsWith(".jar") ? linkJar(Path.of(source)) : linkModule(source)));
  }
}
