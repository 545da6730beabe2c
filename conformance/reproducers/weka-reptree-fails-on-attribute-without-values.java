// A nominal attribute that declares no values, and so is always missing, raises an index error.
// Not meant: REPTree.getCapabilities (REPTree.java) accepts it, as "Empty nominal attributes".
import java.io.StringReader;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x {}
        @attribute y {a,b}
        @data
        ?,a
        ?,b
        """));
    data.setClassIndex(1);
    var model = new REPTree();
    model.setOptions("-P -M 0 -V 0".split(" "));
    Object got;
    try {
      model.buildClassifier(data);
      got = model.distributionForInstance(data.lastInstance())[1];
    } catch (ArrayIndexOutOfBoundsException error) {
      got = error;
    }
    System.out.println("expected P(b) = 0.5 for the last row, got " + got);
    System.exit(got.equals(0.5) ? 0 : 1);
  }
}
