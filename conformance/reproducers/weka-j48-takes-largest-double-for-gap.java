// The largest double can sort among the gaps, and is then counted as one. The high leaf should hold
// two rows of b and half of the row of a that has a gap.
// Intent is unclear: Instances.sort puts gaps last by writing them as Double.MAX_VALUE, and the
// learner takes the first gap it meets as the end of the known values.
import java.io.StringReader;
import weka.classifiers.trees.J48;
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
        1,a
        1.7976931348623157e308,b
        1.7976931348623157e308,b
        """));
    data.setClassIndex(1);
    var model = new J48();
    model.setOptions("-U".split(" "));
    model.buildClassifier(data);
    double got = model.distributionForInstance(data.lastInstance())[1];
    System.out.println("expected P(b) = 0.8 for the last row, got " + got);
    System.exit(Math.abs(got - 0.8) < 1e-9 ? 0 : 1);
  }
}
