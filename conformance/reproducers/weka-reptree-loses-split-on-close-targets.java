// Two rows with different targets are left in one leaf, when the targets are near 2^30.
// Intent unclear: the variance is a mean square less a squared mean, which cancels.
import java.io.StringReader;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x numeric
        @attribute y numeric
        @data
        1,1073741827
        2,1073741830
        """));
    data.setClassIndex(1);
    var model = new REPTree();
    model.setOptions("-P -M 0 -V 0".split(" "));
    model.buildClassifier(data);
    int got = model.numNodes();
    System.out.println("expected 3 nodes, got " + got);
    System.exit(got == 3 ? 0 : 1);
  }
}
