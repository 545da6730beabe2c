// The largest double can sort among the gaps, and is then counted as one. The high leaf should hold
// one row of b and half of the row of a that has a gap.
// Intent is unclear: Utils.sort puts gaps last by writing them as Double.MAX_VALUE, and the learner
// takes the first gap it meets as the end of the known values.
import java.io.StringReader;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x numeric
        @attribute y {a,b}
        @data
        ?,a
        1,a
        1.7976931348623157e308,b
        """));
    data.setClassIndex(1);
    var model = new REPTree();
    model.setOptions("-P -M 0 -V 0".split(" "));
    model.buildClassifier(data);
    double got = model.distributionForInstance(data.lastInstance())[1];
    System.out.println("expected P(b) = 2.0 / 3 for the last row, got " + got);
    System.exit(Math.abs(got - 2.0 / 3) < 1e-9 ? 0 : 1);
  }
}
